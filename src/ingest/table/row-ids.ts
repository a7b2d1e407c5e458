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

  return (cells) => {
    let text = salt;
    for (const index of named) text += `\0${cells[index]}`;
    for (const index of unnamed) if (cells[index]) text += `\0${cells[index]}`;
    let [high, low, digits] = [0, 0, 0];
    for (const index of leadingColumns) {
      const cell = cells[index];
      for (let at = 0; at < cell.length && digits < 12; at++) {
        const digit = cell.charCodeAt(at) - 48;
        if (digit < 0 || digit > 9) continue;
        if (digits++ < 6) high = high * 10 + digit;
        else low = low * 10 + digit;
      }
    }
    return tag + inFour(high) + inFour(low) + digestOf(text);
  };
}

export const digestOf = (text: string): string => hash('sha256', text, 'base64url').slice(0, DIGEST_LENGTH);

const inFour = (sixDigits: number) => sixDigits.toString(36).padStart(4, '0');
