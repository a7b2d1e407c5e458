import type { Option } from 'commander';
import { LIMITS } from '../engine/limits.js';
import { wholeNumber } from './options.js';
import { setting } from './server-flags.js';

/** The limit on a file's row, and on a broker's message. */
export const rowLimitOption = (): Option =>
  setting('--max-row-bytes <n>', `the limit on ${LIMITS.rowBytes.description}`)
    .argParser(wholeNumber(1, 2 ** 26))
    .default(LIMITS.rowBytes.standard);
