import { go, type Address } from '../address';
import type { Range } from '../api/client';
import { addDays, local } from '../format';
import { Group, useDraft, type Control } from './fields';
import { IconButton } from './icon';

/** A run of whole days, the last included. */
export interface Days {
  readonly first: string;
  readonly last: string;
}

export const rangeOf = ({ first, last }: Days): Range => ({ from: first, to: addDays(last, 1) });
export const countDays = ({ first, last }: Days) =>
  Math.round(local(last).diff(local(first), 'days').days) + 1;
export const daysEnding = (last: string, count: number): Days => ({ first: addDays(last, 1 - count), last });

export function daysIn(address: Address, standard: Days): Days {
  const [first, last] = [
    address.date('first') ?? standard.first,
    address.date('last') ?? standard.last,
  ].sort();
  return { first, last };
}

export function DaysField({ value, onChange = (days) => go({ ...days }) }: DaysProps) {
  const { first, last } = value;
  const count = countDays(value);
  const shift = (by: number) => onChange(daysEnding(addDays(last, by), count));
  return (
    <Group label="Days" className="joined">
      <IconButton icon="back" label="Earlier days" onClick={() => shift(-count)} />
      <TimeInput
        type="date"
        label="First day"
        value={first}
        onChange={(date) => onChange({ first: date, last: date > last ? date : last })}
      />
      <TimeInput
        type="date"
        label="Last day"
        value={last}
        onChange={(date) => onChange({ first: date < first ? date : first, last: date })}
      />
      <IconButton icon="forward" label="Later days" onClick={() => shift(count)} />
    </Group>
  );
}

interface DaysProps {
  readonly value: Days;
  /** Left out, the days go into the address. */
  readonly onChange?: (days: Days) => void;
}

export const DateField = (props: Control<string>) => (
  <Group label={props.label} className="joined">
    <IconButton icon="back" label="Previous day" onClick={() => props.onChange(addDays(props.value, -1))} />
    <TimeInput type="date" {...props} />
    <IconButton icon="forward" label="Next day" onClick={() => props.onChange(addDays(props.value, 1))} />
  </Group>
);

/** An instant on the organisation's clock. Undefined stands for now, which is shown as `standardMs`. */
export function InstantField(props: Control<number | undefined> & { standardMs: number; reset?: string }) {
  const { label, value, onChange, standardMs, reset = 'Now' } = props;
  return (
    <Group label={label} className="joined">
      <TimeInput
        type="datetime-local"
        label={label}
        value={local(value ?? standardMs).toFormat("yyyy-LL-dd'T'HH:mm:ss")}
        onChange={(text) => onChange(local(text).toMillis())}
      />
      <button type="button" disabled={value === undefined} onClick={() => onChange(undefined)}>
        {reset}
      </button>
    </Group>
  );
}

/** Says nothing of a half-typed value, such as the year 0020 on the way to 2026. */
function TimeInput({ type, label, value, onChange }: Control<string> & { type: 'date' | 'datetime-local' }) {
  const [text, setText] = useDraft(value);
  return (
    <input
      type={type}
      step={1}
      aria-label={label}
      value={text}
      onBlur={() => setText(value)}
      onChange={({ target }) => {
        setText(target.value);
        if (/^[1-9]\d{3}-/.test(target.value)) onChange(target.value);
      }}
    />
  );
}
