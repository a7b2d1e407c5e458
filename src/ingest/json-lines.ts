import { eventFromJson } from '../engine/log/event-input.js';
import type { NewEvent } from '../engine/log/event.js';
import type { Kind } from '../engine/log/kinds.js';
import { badInput, shown } from '../engine/refusal.js';

/** Reads one `EventInput`, which must be of the given kind if there is one. */
export function eventFromText(text: string, kind?: Kind): NewEvent {
  const event = eventFromJson(parseJson(text));
  if (kind && event.kind !== kind) throw badInput(`its kind is ${event.kind}, but --as says ${kind}.`);
  return event;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const place = /at position \d+/.exec((error as Error).message)?.[0];
    throw badInput(`${shown(text)} is not a whole JSON value${place ? `; it goes wrong ${place}` : ''}.`);
  }
}
