import { badInput, shown } from '../refusal.js';
import { isInstant, parseInstant } from '../time/instant.js';
import type { Mark } from './event.js';

/** A mark, or an instant that stands for what had been recorded by then. */
export type KnownAt = Mark | number;

/** Where a page ended, and the mark of the first page. */
export interface Cursor {
  readonly mark: Mark;
  readonly after: string;
}

const MARK = /^m([0-9a-z]{1,6})_([0-9a-z]{1,10})_(-?[0-9a-z]{1,10})$/;

export const formatMark = ({ org, position, clockMs }: Mark): string =>
  `m${org.toString(36)}_${position.toString(36)}_${clockMs.toString(36)}`;

export function parseKnownAt(text: unknown): KnownAt {
  if (typeof text === 'string' && /^\d/.test(text)) return parseInstant(text);
  const mark = readMark(text);
  if (mark) return mark;
  throw badInput(`${shown(text)} is not a mark; give one from an earlier response, or an instant.`);
}

export const formatCursor = ({ mark, after }: Cursor): string =>
  `${formatMark(mark)}.${encodeURIComponent(after)}`;

export function parseCursor(text: string): Cursor {
  const dot = text.indexOf('.');
  const mark = dot > 0 ? readMark(text.slice(0, dot)) : undefined;
  const after = decoded(text.slice(dot + 1));
  if (mark && after?.isWellFormed() && after !== '' && !after.includes('\0')) return { mark, after };
  throw notACursor(text);
}

export const notACursor = (text: string) =>
  badInput(`${shown(text)} is not a cursor of this list; give the endCursor of its previous page.`);

function readMark(text: unknown): Mark | undefined {
  const parts = typeof text === 'string' ? MARK.exec(text) : null;
  if (!parts) return undefined;
  const [org, position, clockMs] = parts.slice(1).map((digits) => parseInt(digits, 36));
  return isInstant(clockMs) ? { org, position, clockMs } : undefined;
}

function decoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text);
  } catch {
    return undefined;
  }
}
