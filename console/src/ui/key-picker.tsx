import { useId, useState, type KeyboardEvent } from 'react';
import type { Subject } from '../api/discover';
import { useQuery, type Document } from '../api/use-query';
import { Field, type Control } from './fields';
import { Icon } from './icon';

const SHOWN = 12;

type Variables = { subject: Subject; typed: string; upper: string; lower: string };

/** The API matches a prefix exactly, and people do not type capitals exactly. */
const SEARCH: Document<Record<string, { nodes: string[] }>, Variables> = `
query ($subject: Subject!, $typed: String, $upper: String, $lower: String) {
  typed: keys(subject: $subject, startsWith: $typed, first: ${SHOWN}) { nodes }
  upper: keys(subject: $subject, startsWith: $upper, first: ${SHOWN}) { nodes }
  lower: keys(subject: $subject, startsWith: $lower, first: ${SHOWN}) { nodes }
}`;

/** A search box over the keys of one subject. */
export function KeyPicker({ subject, label, value, onChange }: Control<string> & { subject: Subject }) {
  const [typed, setTyped] = useState<string | null>(null);
  const [active, setActive] = useState(0);
  const id = useId();
  const open = typed !== null;
  const search = useQuery(
    SEARCH,
    open ? { subject, typed, upper: typed.toUpperCase(), lower: typed.toLowerCase() } : null,
  );
  const found = Object.values(search.value?.data ?? {}).flatMap(({ nodes }) => nodes);
  const keys = [...new Set(found)]
    .filter((key) => key.toLowerCase().startsWith(typed?.toLowerCase() ?? ''))
    .slice(0, SHOWN);

  const type = (text: string | null) => {
    setTyped(text);
    setActive(0);
  };
  const pick = (key: string | null) => {
    type(null);
    if (key) onChange(key);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && !open) type('');
    else if (step) setActive((active + step + keys.length) % Math.max(1, keys.length));
    else if (event.key === 'Enter') pick(keys[active] ?? typed);
    else if (event.key === 'Escape') pick(null);
    else return;
    event.preventDefault();
  };

  return (
    <div className="picker">
      <Field label={label}>
        <input
          role="combobox"
          aria-expanded={open}
          aria-controls={id}
          aria-autocomplete="list"
          aria-activedescendant={keys[active] && `${id}${active}`}
          autoComplete="off"
          spellCheck={false}
          placeholder={value}
          value={typed ?? value}
          onFocus={({ target }) => target.select()}
          onClick={() => open || type('')}
          onChange={({ target }) => type(target.value)}
          onBlur={() => pick(null)}
          onKeyDown={onKeyDown}
        />
      </Field>
      <Icon name="search" />
      {open && (
        <ul id={id} role="listbox" aria-label="Matches" onMouseDown={(event) => event.preventDefault()}>
          {keys.map((key, nth) => (
            <li
              key={key}
              id={`${id}${nth}`}
              role="option"
              aria-selected={nth === active}
              onMouseMove={() => setActive(nth)}
              onClick={() => pick(key)}
            >
              {key}
            </li>
          ))}
          {keys.length === 0 && (
            <li className="note" role="presentation">
              {search.loading ? 'Searching…' : (search.error?.message ?? 'Nothing starts with that.')}
            </li>
          )}
        </ul>
      )}
    </div>
  );
}
