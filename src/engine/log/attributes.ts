import { compareText } from '../text-order.js';
import type { Fold } from './fold.js';
import { SUBJECTS, type Subject } from './subjects.js';

/** Sorted by name; a name with several values comes once for each, in the order given. */
export type Attributes = readonly { readonly name: string; readonly value: string }[];

export interface AttributeFilter {
  readonly name: string;
  readonly in?: readonly string[] | null;
  readonly notIn?: readonly string[] | null;
  readonly exists?: boolean | null;
}

/** What `describe` events have said of a key: each name has the values of the last event that gave it. */
export const ATTRIBUTES = Object.fromEntries(
  SUBJECTS.map((subject) => [subject, attributesFold(subject)]),
) as Record<Subject, Fold<Attributes, 'describe'>>;

/** True when every filter holds. `notIn` passes a key that lacks the attribute. */
export function passesFilters(attributes: Attributes, filters: readonly AttributeFilter[]): boolean {
  return filters.every((filter) => {
    const has = (values?: readonly string[]) =>
      attributes.some(({ name, value }) => name === filter.name && (!values || values.includes(value)));
    return (
      (filter.exists == null || filter.exists === has()) &&
      (!filter.in || has(filter.in)) &&
      (!filter.notIn || !has(filter.notIn))
    );
  });
}

function attributesFold(subject: Subject): Fold<Attributes, 'describe'> {
  return {
    name: `attributes of ${subject}`,
    subject,
    kinds: ['describe'],
    empty: [],
    apply(state, facts) {
      const values = valuesByName(state);
      for (const { body } of facts) {
        for (const [name, given] of valuesByName(body.attributes)) values.set(name, given);
      }
      return [...values]
        .sort(([a], [b]) => compareText(a, b))
        .flatMap(([name, given]) => [...given].map((value) => ({ name, value })));
    },
    sizeBytes: (state) =>
      state.reduce((bytes, { name, value }) => bytes + 80 + name.length + value.length, 16),
  };
}

function valuesByName(
  attributes: readonly { name: string; value: string | null }[],
): Map<string, Set<string>> {
  const values = new Map<string, Set<string>>();
  for (const { name, value } of attributes) {
    if (!values.has(name)) values.set(name, new Set());
    if (value !== null) values.get(name)!.add(value);
  }
  return values;
}
