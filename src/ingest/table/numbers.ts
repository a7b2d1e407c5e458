import { badInput, shown } from '../../engine/refusal.js';
import type { Conventions } from './conventions.js';

const PLAIN_WHOLE = /^-?\d{1,15}$/;
const ONE_MARK = /^(\d*)(?:([.,])(\d*))?(?:e([+-]?\d{1,3}))?$/i;
const GROUPED = /^([1-9]\d{0,2}([.,'’\s])(?:\d{2,3}\2)*\d{3})(?:(?!\2)([.,])(\d*))?$/;
const EITHER_WAY = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** Reads 36, 36.0, 36,0, 1 200, 1,200.00, 1.2E3, and a negative as -5, 5- or (5). */
export function readWholeNumber(text: string, conventions: Conventions): number {
  if (PLAIN_WHOLE.test(text)) return Number(text);
  const { sign, digits } = signed(text);
  let grouped = GROUPED.exec(digits);
  const plain = ONE_MARK.exec(digits);
  if (EITHER_WAY.test(digits)) {
    const doubt = () =>
      `${shown(text)} could be in thousands or have decimals; say which with --decimal point or --decimal comma.`;
    const mark = conventions.need('decimalMark', doubt);
    if (mark === nameOf(plain![2])) grouped = null;
  } else {
    const mark = grouped ? (grouped[3] ?? OTHER_MARK[grouped[2]]) : plain?.[2];
    if (mark) conventions.show('decimalMark', nameOf(mark));
  }
  const [whole, fraction = '', exponent = '0'] = grouped
    ? [grouped[1].replace(/\D/g, ''), grouped[4]]
    : [plain?.[1] ?? '', plain?.[3], plain?.[4]];
  const value = Number(`${whole}.${fraction}e${exponent}`);
  // The digits decide, since a long fraction can round to a whole number.
  const decimals = (whole + fraction).slice(Math.max(0, whole.length + Number(exponent)));
  if (Number.isNaN(value) || /[1-9]/.test(decimals)) throw badInput(`${shown(text)} is not a whole number.`);
  return sign * value;
}

/** Degrees never reach a thousand, so a point or a comma can only be the decimal mark. */
export function readDegrees(text: string): number {
  const { sign, digits } = signed(text.endsWith('°') ? text.slice(0, -1) : text);
  const value = digits !== '' && ONE_MARK.test(digits) ? Number(digits.replace(',', '.')) : NaN;
  if (Number.isNaN(value)) throw badInput(`${shown(text)} is not a number of degrees, such as -45.4642.`);
  return sign * value;
}

const OTHER_MARK: Record<string, string | undefined> = { '.': ',', ',': '.' };
const nameOf = (mark: string) => (mark === '.' ? 'point' : 'comma');

function signed(text: string): { sign: number; digits: string } {
  if (text[0] === '-' || text[0] === '−') return { sign: -1, digits: text.slice(1) };
  if (text.endsWith('-')) return { sign: -1, digits: text.slice(0, -1) };
  if (text[0] === '(' && text.endsWith(')')) return { sign: -1, digits: text.slice(1, -1) };
  return { sign: 1, digits: text[0] === '+' ? text.slice(1) : text };
}
