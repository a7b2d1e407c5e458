import { useId, useState, type ReactNode } from 'react';
import { Icon } from './icon';

export interface Control<Value> {
  readonly label: string;
  readonly value: Value;
  readonly onChange: (value: Value) => void;
}

/** Each value with its label. */
export type Options<Value extends string> = readonly (readonly [Value, string])[];

export const labelled = <Value extends string>(values: readonly Value[], label: (value: Value) => string) =>
  values.map((value) => [value, label(value)] as const);

export const Field = ({ label, children }: { label: string; children: ReactNode }) => (
  <label className="field">
    <span>{label}</span>
    {children}
  </label>
);

/** Several controls under one label. */
export const Group = (props: { label: string; className?: string; children: ReactNode }) => (
  <div className="field" role="group" aria-label={props.label}>
    <span aria-hidden>{props.label}</span>
    <div className={props.className ?? 'row'}>{props.children}</div>
  </div>
);

export const Form = (props: { className: string; onSubmit: () => void; children: ReactNode }) => (
  <form
    {...props}
    onSubmit={(event) => {
      event.preventDefault();
      props.onSubmit();
    }}
  />
);

/** What is being typed, which gives way whenever the value changes from outside. */
export function useDraft(value: string) {
  const [draft, setDraft] = useState({ of: value, text: value });
  if (draft.of !== value) setDraft({ of: value, text: value });
  return [draft.text, (text: string) => setDraft({ of: value, text })] as const;
}

interface TextProps extends Control<string | undefined> {
  readonly placeholder?: string;
  readonly suggestions?: readonly string[];
  readonly type?: 'text' | 'number';
}

/** Takes effect on Enter, on leaving the field, or on reaching a suggestion. */
export function TextField({ label, value = '', onChange, suggestions = [], ...input }: TextProps) {
  const [text, setText] = useDraft(value);
  const list = useId();
  const commit = (next: string) => next !== value && onChange(next || undefined);
  return (
    <Field label={label}>
      <input
        {...input}
        className="short"
        list={suggestions.length > 0 ? list : undefined}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          if (suggestions.includes(target.value)) commit(target.value);
        }}
        onBlur={() => commit(text)}
        onKeyDown={({ key }) => key === 'Enter' && commit(text)}
      />
      <Suggestions id={list} values={suggestions} />
    </Field>
  );
}

export const Suggestions = ({ id, values }: { id: string; values: readonly string[] }) => (
  <datalist id={id}>
    {values.map((value) => (
      <option key={value} value={value} />
    ))}
  </datalist>
);

export function Select<Value extends string>(props: Control<Value> & { options: Options<Value> }) {
  return (
    <Field label={props.label}>
      <select
        aria-label={props.label}
        value={props.value}
        onChange={({ target }) => props.onChange(target.value as Value)}
      >
        {props.options.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function Segments<Value extends string>(props: Control<Value> & { options: Options<Value> }) {
  return (
    <Group label={props.label} className="segments">
      {props.options.map(([value, label]) => (
        <button
          key={value}
          type="button"
          aria-pressed={value === props.value}
          onClick={() => props.onChange(value)}
        >
          {label}
        </button>
      ))}
    </Group>
  );
}

export const Checkbox = ({ label, value, onChange, role }: Control<boolean> & { role?: 'switch' }) => (
  <label className="checkbox">
    <input type="checkbox" role={role} checked={value} onChange={({ target }) => onChange(target.checked)} />
    {label}
  </label>
);

/** Choices in force, each of which a click removes. */
export function Chips<Item>(props: {
  items: readonly Item[];
  name: (item: Item) => string;
  onChange: (items: Item[]) => void;
}) {
  return props.items.map((item, nth) => (
    <button
      key={nth}
      type="button"
      className="chip"
      aria-label={`Remove ${props.name(item)}`}
      onClick={() => props.onChange(props.items.toSpliced(nth, 1))}
    >
      <span>{props.name(item)}</span>
      <Icon name="close" />
    </button>
  ));
}
