import { countUpTo } from '../bisect.js';
import { bucketEnd, bucketStart, type Granularity } from '../time/buckets.js';
import type { Interval } from '../time/instant.js';

/** A set of instants, as the start and end of each of its intervals in turn. They are sorted and never touch. */
export type Cover = readonly number[];

/** Adds an interval that starts no earlier than any added before it. */
export function extend(cover: number[], start: number, end: number): void {
  if (end <= start) return;
  const last = cover.length - 1;
  if (last < 0 || start > cover[last]) cover.push(start, end);
  else if (end > cover[last]) cover[last] = end;
}

/** How many milliseconds of the cover lie from `start` up to `end`. */
export function lengthWithin(cover: Cover, start: number, end: number): number {
  let length = 0;
  for (let index = countUpTo(cover, start) & ~1; index < cover.length && cover[index] < end; index += 2) {
    length += Math.min(cover[index + 1], end) - Math.max(cover[index], start);
  }
  return length;
}

/** The part of the cover within an interval. */
export function clipped(cover: Cover, { start, end }: Interval): Cover {
  const part: number[] = [];
  for (let index = countUpTo(cover, start) & ~1; index < cover.length && cover[index] < end; index += 2) {
    part.push(Math.max(cover[index], start), Math.min(cover[index + 1], end));
  }
  return part;
}

export function union(a: Cover, b: Cover): Cover {
  if (a.length === 0 || b.length === 0) return a.length === 0 ? b : a;
  const both: number[] = [];
  for (let inA = 0, inB = 0; inA < a.length || inB < b.length;) {
    if (inB === b.length || (inA < a.length && a[inA] < b[inB])) extend(both, a[inA++], a[inA++]);
    else extend(both, b[inB++], b[inB++]);
  }
  return both;
}

export function without(cover: Cover, removed: Cover): Cover {
  if (removed.length === 0) return cover;
  const rest: number[] = [];
  for (let index = 0, next = 0; index < cover.length; index += 2) {
    let start = cover[index];
    const end = cover[index + 1];
    while (next < removed.length && removed[next] < end) {
      extend(rest, start, removed[next]);
      start = Math.max(start, removed[next + 1]);
      if (start >= end) break;
      next += 2;
    }
    extend(rest, start, end);
  }
  return rest;
}

/** The whole local hours or days that the cover touches. The cost is by interval, however long each is. */
export function widened(cover: Cover, every: Granularity, zone: string): Cover {
  const whole: number[] = [];
  let reach = -Infinity;
  for (let index = 0; index < cover.length; index += 2) {
    if (cover[index + 1] <= reach) continue;
    const start = cover[index] <= reach ? reach : bucketStart(cover[index], every, zone);
    reach = bucketEnd(cover[index + 1] - 1, every, zone);
    extend(whole, start, reach);
  }
  return whole;
}
