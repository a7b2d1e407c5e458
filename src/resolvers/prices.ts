import { fewestBuckets, type Granularity } from '../engine/time/buckets.js';
import type { Range } from '../engine/time/calendar.js';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../engine/time/instant.js';
import { rangeMs } from './terms.js';

/** What a pass over every key of a subject is priced at, since their number is not known before execution. */
export const SCAN_COST = 1000;

/** Longer buckets are priced as days, since the events to read do not get fewer. */
const PRICED_BUCKET_MS: Record<string, number | undefined> = { MINUTE: MINUTE_MS, HOUR: HOUR_MS };

/** One for every hundred buckets. */
export const bucketsCost = ({ range, every }: { range: Range; every: Granularity }): number =>
  Math.ceil(rangeMs(range) / (100 * (PRICED_BUCKET_MS[every] ?? DAY_MS)));

/** About how many buckets an answer has, erring low so that one within the limit is never refused. */
export const bucketsIn = ({ range, every }: { range: Range; every: Granularity }): number =>
  fewestBuckets(rangeMs(range), every);
