import { publicFields } from './event-input.js';
import type { LoggedEvent, Mark } from './event.js';

/** An event as the API shows it to a reader at some position. */
export const eventOf = (event: LoggedEvent, reader: { org: number; position: number }): PublicEvent =>
  new PublicEvent(event, reader);

/** A class, because an object literal with a getter is many times slower to make. */
export class PublicEvent {
  readonly id: string;
  readonly kind: string;
  readonly at: number | null;
  readonly recordedAt: number;
  readonly mark: Mark;
  readonly voided: boolean;
  readonly #event: LoggedEvent;

  constructor(event: LoggedEvent, { org, position }: { org: number; position: number }) {
    this.id = event.id;
    this.kind = event.kind;
    this.at = event.at;
    this.recordedAt = event.recordedMs;
    this.mark = { org, position: event.position, clockMs: event.recordedMs };
    this.voided = event.voidedBy !== null && event.voidedBy <= position;
    this.#event = event;
  }

  get body(): Record<string, unknown> {
    return publicFields(this.#event);
  }
}
