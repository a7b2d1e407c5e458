import type { Body, Kind, KINDS } from './kinds.js';
import type { Subject } from './subjects.js';

interface Checked<K extends Kind> {
  readonly id: string;
  readonly kind: K;
  /** Once in the log, a void that took effect has the subject, key and time of its target. */
  readonly subject: K extends 'void' ? Subject | null : Subject;
  readonly key: K extends 'void' ? string | null : string;
  readonly at: (typeof KINDS)[K] extends { time: string } ? number : number | null;
  readonly body: Body<K>;
}

interface Placement {
  /** Its place in the organisation's log, counted from 1 with no gaps. */
  readonly position: number;
  readonly recordedMs: number;
  /** On a void, the position of the earlier event that it withdrew, if any. */
  readonly voids: number | null;
  /** The position of the void that withdrew it. Below its own when the void came first. */
  readonly voidedBy: number | null;
}

/** An event that has passed its checks and is ready for the log. */
export type NewEvent<K extends Kind = Kind> = { [Each in K]: Checked<Each> }[K];

/** An event in the log. */
export type LoggedEvent<K extends Kind = Kind> = { [Each in K]: Checked<Each> & Placement }[K];

/** As much of a logged event as a fold sees. The key is known from the context. */
export type Fact<K extends Kind = Kind> = {
  [Each in K]: Pick<Checked<Each> & Placement, 'kind' | 'at' | 'body' | 'position' | 'voids'>;
}[K];

/** A point in an organisation's log, and the time of day that goes with it. */
export interface Mark {
  readonly org: number;
  readonly position: number;
  readonly clockMs: number;
}

/** True for an event whose void was recorded first, and which therefore never counts. */
export const arrivedVoid = (event: LoggedEvent): boolean =>
  event.voidedBy !== null && event.voidedBy < event.position;
