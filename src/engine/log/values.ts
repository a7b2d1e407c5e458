import { detached } from '../detached.js';
import { readDrawnFence } from '../geofence/drawn-fence.js';
import { badInput, shown } from '../refusal.js';
import { isInstant, parseInstant } from '../time/instant.js';
import { SUBJECTS } from './subjects.js';

const KEY_BYTES = 512;

export const CHOICES = {
  handler: ['ROBOT', 'HUMAN'],
  outcome: ['RESOLVED', 'ABANDONED'],
  subject: SUBJECTS,
} as const;

/** The types that an event's field can have. Each reader returns the value as stored, or refuses it. */
export const VALUE_READERS = {
  id: readId,
  text: readText,
  label: (value: unknown) => withinKeyBytes(readText(value)),
  state: readState,
  instant: (value: unknown) => (typeof value === 'number' && isInstant(value) ? value : parseInstant(value)),
  safeInt: wholeNumber(Number.MAX_SAFE_INTEGER),
  int: wholeNumber(2 ** 31 - 1),
  degrees: readDegrees,
  handler: oneOf(CHOICES.handler),
  outcome: oneOf(CHOICES.outcome),
  subject: oneOf(CHOICES.subject),
  attributes: readAttributes,
  fence: readDrawnFence,
};

export type ValueType = keyof typeof VALUE_READERS;
export type ValueOf<Type extends ValueType> = ReturnType<(typeof VALUE_READERS)[Type]>;

/** A key or an id. As in GraphQL's `ID`, a whole number stands for its digits. */
export function readId(value: unknown): string {
  if (value === '') throw badInput(`it is empty; give 1 to ${KEY_BYTES} bytes of text.`);
  return withinKeyBytes(readText(Number.isSafeInteger(value) ? String(value) : value));
}

export function readText(value: unknown): string {
  if (typeof value !== 'string') throw badInput(`${shown(value)} is not text; put it in quotes.`);
  if (value.includes('\0') || !value.isWellFormed()) {
    throw badInput(`${shown(value)} holds a NUL or half of a surrogate pair; give well-formed text.`);
  }
  return value;
}

function withinKeyBytes(text: string): string {
  if (text.length * 3 > KEY_BYTES && new TextEncoder().encode(text).length > KEY_BYTES) {
    throw badInput(`${shown(text)} is longer than ${KEY_BYTES} bytes.`);
  }
  return text;
}

function readState(value: unknown): string {
  const state = readText(value).trim().toLowerCase();
  if (state === '') throw badInput(`${shown(value)} is blank; name a state, such as "available".`);
  return detached(withinKeyBytes(state));
}

function readDegrees(value: unknown): number {
  if (typeof value === 'number' && Number.isFinite(value)) return value + 0;
  throw badInput(`${shown(value)} is not a number of degrees, such as 45.4642.`);
}

function wholeNumber(limit: number) {
  return (value: unknown): number => {
    // Adding zero turns -0 into 0.
    if (typeof value === 'number' && Number.isInteger(value) && Math.abs(value) <= limit) return value + 0;
    throw badInput(`${shown(value)} is not a whole number between -${limit} and ${limit}.`);
  };
}

function oneOf<Choice extends string>(choices: readonly Choice[]) {
  return (value: unknown): Choice => {
    if (choices.includes(value as Choice)) return value as Choice;
    throw badInput(`${shown(value)} is not one of ${choices.join(', ')}.`);
  };
}

function readAttributes(value: unknown): { name: string; value: string | null }[] {
  return (Array.isArray(value) ? (value as unknown[]) : [value]).map((entry) => {
    const { name, value, ...others } = (entry ?? {}) as Record<string, unknown>;
    if (name == null || name === '' || Object.keys(others).length > 0) {
      throw badInput(`${shown(entry)} is not an attribute, such as {"name": "material", "value": "wool"}.`);
    }
    return { name: readId(name), value: value == null ? null : readText(value) };
  });
}
