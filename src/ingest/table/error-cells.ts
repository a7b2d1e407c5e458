import { badInput } from '../../engine/refusal.js';

/** Stands for a formula whose result was not saved. */
export const UNCALCULATED = '#FORMULA';
const ERROR = /^#(?:N\/A|(?:REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC)!|NAME\?)$/;

/** A spreadsheet's error, which also survives saving as CSV, must not become a key or a label. */
export function refuseErrorCell(cell: string): void {
  if (cell === UNCALCULATED) {
    throw badInput('the cell holds a formula that was never calculated; save the file from a spreadsheet.');
  }
  if (ERROR.test(cell))
    throw badInput(`the cell holds the error ${cell}; correct it, or give --null to leave it out.`);
}
