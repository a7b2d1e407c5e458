import { hash } from 'node:crypto';
import { declarationOf } from '../../engine/log/kinds.js';
import { DIGEST_LENGTH } from '../repeats.js';
import { compareNames, type Layout } from './layout.js';

/**
 * Makes a row's id from the recipe and its cells. The id ends in their digest, which alone would be unique. It
 * starts with a little of the recipe and the first digits of the row's time as written, so that the ids of a
 * file in time order land together in the log's index, and a range of ids tells whether any of them is there.
 */
export function rowIdMaker({ kind, header, sources, recipe }: Layout): (cells: readonly string[]) => string {
  const { time, key } = declarationOf(kind);
  const leading = sources.find(({ name }) => name === (time ?? key))?.parts ?? [];
  const leadingColumns = leading.filter((part) => typeof part === 'number');
  const named = [...header.keys()].filter((index) => header[index] !== '');
  named.sort((a, b) => compareNames(header[a], header[b]));
  const unnamed = [...header.keys()].filter((index) => header[index] === '');
  const [tag, salt] = [recipe.slice(0, 4), recipe.slice(0, 24)];
  let last = { high: -1, low: -1, prefix: '' };

  return (cells) => {
    let text = salt;
    for (const index of named) text += `\0${cells[index]}`;
    for (const index of unnamed) if (cells[index]) text += `\0${cells[index]}`;
    let high = 0;
    let low = 0;
    let digits = 0;
    for (const index of leadingColumns) {
      const cell = cells[index];
      for (let at = 0; at < cell.length && digits < 12; at++) {
        const digit = cell.charCodeAt(at) - 48;
        if (digit < 0 || digit > 9) continue;
        if (digits++ < 6) high = high * 10 + digit;
        else low = low * 10 + digit;
      }
    }
    if (high !== last.high || low !== last.low)
      last = { high, low, prefix: tag + inFour(high) + inFour(low) };
    return last.prefix + digestOf(text);
  };
}

export const digestOf = (text: string): string => hash('sha256', text, 'base64url').slice(0, DIGEST_LENGTH);

const inFour = (sixDigits: number) => sixDigits.toString(36).padStart(4, '0');
