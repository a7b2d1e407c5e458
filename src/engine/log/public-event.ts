import { publicFields } from './event-input.js';
import type { LoggedEvent } from './event.js';

/** An event as the API shows it to a reader at some position. */
export function eventOf(event: LoggedEvent, { org, position }: { org: number; position: number }) {
  return {
    id: event.id,
    kind: event.kind,
    at: event.at,
    recordedAt: event.recordedMs,
    mark: { org, position: event.position, clockMs: event.recordedMs },
    voided: event.voidedBy !== null && event.voidedBy <= position,
    get body() {
      return publicFields(event);
    },
  };
}
