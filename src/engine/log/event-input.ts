import { badInput, located, shown } from '../refusal.js';
import { formatInstant, parseInstant } from '../time/instant.js';
import type { NewEvent } from './event.js';
import { declarationOf, KIND_NAMES, KINDS, type Kind } from './kinds.js';
import type { Subject } from './subjects.js';
import { readId, VALUE_READERS } from './values.js';

type Values = Record<string, unknown>;

/** An id and one kind's fields, such as `{ id, stockMove: { sku, at, quantity } }`. */
export type EventInput = { id: string } & { [K in Kind]?: Values | null };

const FIELDS = new Map(
  KIND_NAMES.map((kind) => [
    kind,
    Object.entries(declarationOf(kind).fields).map(([name, field]) => ({
      name,
      type: field.type,
      required: field.required,
      read: VALUE_READERS[field.type],
      isKey: name === declarationOf(kind).key,
      isTime: name === declarationOf(kind).time,
    })),
  ]),
);

/** Checks an event from untrusted JSON: no unknown field, and instants as ISO text, never bare numbers. */
export function eventFromJson(json: unknown): NewEvent {
  if (!isObject(json))
    throw badInput(`${shown(json)} is not an event, such as {"id": "1", "stockMove": {...}}.`);
  refuseUnknown(json, ['id', ...KIND_NAMES], 'an event');
  const kind = kindOf(json as EventInput);
  const given = json[kind];
  if (!isObject(given)) throw badInput(`${kind}: ${shown(given)} is not an object of fields.`);
  refuseUnknown(given, Object.keys(KINDS[kind].fields), kind);
  return checkEvent(kind, json.id, given, parseInstant);
}

/** Checks an event whose shape is already known to be right. Instants may be in milliseconds. */
export function eventFromInput(input: EventInput): NewEvent {
  const kind = kindOf(input);
  return checkEvent(kind, input.id, input[kind]!);
}

/**
 * Checks and normalises one kind's fields. Equal content always gives a body with equal JSON, which is
 * how a duplicate is told from a conflict. A refusal names its field in `extensions.field`.
 */
export function checkEvent(
  kind: Kind,
  id: unknown,
  given: Values,
  readInstant: (value: unknown) => number = VALUE_READERS.instant,
): NewEvent {
  const declared = declarationOf(kind);
  const body: Values = {};
  let key: unknown = null;
  let at: unknown = null;
  let field = 'id';
  try {
    if (id == null) throw badInput('it is missing; every event needs an id of its own.');
    id = readId(id);
    for (const { name, type, required, read, isKey, isTime } of FIELDS.get(kind)!) {
      field = name;
      const raw = given[name];
      if (raw == null && required) throw badInput('it is required.');
      const value = raw == null ? undefined : type === 'instant' ? readInstant(raw) : read(raw);
      if (isKey) key = value;
      else if (isTime) at = value;
      // An absent field keeps its slot, so that a default lands where a given value would have.
      else body[name] = value;
    }
  } catch (error) {
    throw located(error, field === 'id' ? field : `${kind}.${field}`, { field });
  }
  try {
    declared.complete?.(body as never, at as number);
  } catch (error) {
    throw located(error, kind);
  }
  const subject = declared.subject ?? body.subject ?? null;
  return { id, kind, subject, key, at, body } as NewEvent;
}

/** An event's fields as a caller would write them, with instants in UTC. */
export function publicFields({ kind, key, at, body }: NewEvent): Values {
  const fields: Values = {};
  for (const { name, type, isKey, isTime } of FIELDS.get(kind)!) {
    const value = isKey ? key : isTime ? at : (body as Values)[name];
    if (value !== undefined) fields[name] = type === 'instant' ? formatInstant(value as number) : value;
  }
  return fields;
}

const MENTIONS = new Map(
  KIND_NAMES.map((kind) => [
    kind,
    Object.entries(declarationOf(kind).fields).filter(([, { names }]) => names),
  ]),
);

/** Calls `visit` with the event's own key and with each other key that it mentions. */
export function forEachKeyNamed(event: NewEvent, visit: (subject: Subject, key: string) => void): void {
  if (event.kind === 'void') return;
  visit(event.subject, event.key);
  for (const [name, { names }] of MENTIONS.get(event.kind)!) {
    const key = (event.body as Values)[name];
    if (key !== undefined) visit(names!, key as string);
  }
}

function kindOf(input: EventInput): Kind {
  let found: Kind | undefined;
  for (const name in input) {
    if (name === 'id' || input[name as Kind] == null) continue;
    if (found) throw badInput(`it has both ${found} and ${name}; give each its own event.`);
    found = name as Kind;
  }
  if (!found) throw badInput(`it has no kind; give one of ${KIND_NAMES.join(', ')}.`);
  return found;
}

function isObject(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function refuseUnknown(given: Values, known: readonly string[], owner: string): void {
  for (const name in given) {
    if (!known.includes(name)) {
      throw badInput(`${shown(name)} is not a field of ${owner}; its fields are ${known.join(', ')}.`);
    }
  }
}
