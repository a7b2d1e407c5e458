import { grown } from './columns.js';

const LEAF_POINTS = 12;

/** The nearest point found so far. Of points equally near, the one with the lowest index wins. */
export interface Nearest {
  point: number;
  squared: number;
}

/**
 * A forest of k-d trees over runs of one list of points, each split only when a search has to look inside.
 * Most searches are settled by a root's bounding box. The rest are what would make a plain grid quadratic,
 * such as two crowds just out of each other's reach. Splitting reorders `order` within the tree's own run.
 */
export class PointTrees {
  private nodes = 0;
  /** For each node: the start and end of its run, and its first child, or 0 before it is split. */
  private links: Int32Array;
  /** For each node: west, south, east and north. */
  private boxes: Float64Array;

  constructor(
    private readonly xs: Float64Array,
    private readonly ys: Float64Array,
    private readonly order: Int32Array,
    roots: number,
  ) {
    this.links = new Int32Array(3 * (roots + 64));
    this.boxes = new Float64Array(4 * (roots + 64));
  }

  /** Starts again, with one tree for each run. Trees are numbered as their runs are. */
  plant(count: number, starts: Int32Array, ends: Int32Array): void {
    this.nodes = 0;
    for (let root = 0; root < count; root++) this.add(starts[root], ends[root]);
  }

  /** How many of a tree's points lie within reach of a place. It may stop counting at `enough`. */
  count(node: number, x: number, y: number, squared: number, enough: number): number {
    if (this.gap(node, x, y, x, y) > squared) return 0;
    if (this.span(node, x, y) <= squared) return this.size(node);
    const child = this.split(node);
    if (child > 0) {
      const found = this.count(child, x, y, squared, enough);
      return found >= enough ? found : found + this.count(child + 1, x, y, squared, enough - found);
    }
    let found = 0;
    for (let slot = this.links[3 * node]; slot < this.links[3 * node + 1]; slot++) {
      if (this.squaredTo(this.order[slot], x, y) <= squared) found++;
    }
    return found;
  }

  /** Improves `best` with any nearer point of a tree. */
  findNearest(node: number, x: number, y: number, best: Nearest): void {
    if (this.gap(node, x, y, x, y) > best.squared) return;
    const child = this.split(node);
    if (child > 0) {
      const flip = Number(this.gap(child, x, y, x, y) > this.gap(child + 1, x, y, x, y));
      this.findNearest(child + flip, x, y, best);
      this.findNearest(child + 1 - flip, x, y, best);
      return;
    }
    for (let slot = this.links[3 * node]; slot < this.leafEnd(node); slot++) {
      const point = this.order[slot];
      const squared = this.squaredTo(point, x, y);
      if (squared < best.squared || (squared === best.squared && (best.point < 0 || point < best.point))) {
        best.point = point;
        best.squared = squared;
      }
    }
  }

  /** True when some point of one tree is within reach of some point of another. */
  touch(a: number, b: number, squared: number): boolean {
    const { boxes, links, order } = this;
    if (this.gap(a, boxes[4 * b], boxes[4 * b + 1], boxes[4 * b + 2], boxes[4 * b + 3]) > squared)
      return false;
    // This tries every pair of two leaves, and settles most larger pairs before they are split.
    for (let one = links[3 * a]; one < this.leafEnd(a); one++) {
      const [x, y] = [this.xs[order[one]], this.ys[order[one]]];
      for (let other = links[3 * b]; other < this.leafEnd(b); other++) {
        if (this.squaredTo(order[other], x, y) <= squared) return true;
      }
    }
    if (this.size(a) < this.size(b)) [a, b] = [b, a];
    if (this.split(a) === 0) [a, b] = [b, a];
    const child = this.split(a);
    return child > 0 && (this.touch(child, b, squared) || this.touch(child + 1, b, squared));
  }

  private size(node: number): number {
    return this.links[3 * node + 1] - this.links[3 * node];
  }

  /** A larger leaf is one spot many times over, so its first points stand for all. */
  private leafEnd(node: number): number {
    return Math.min(this.links[3 * node + 1], this.links[3 * node] + LEAF_POINTS);
  }

  private squaredTo(point: number, x: number, y: number): number {
    return (this.xs[point] - x) ** 2 + (this.ys[point] - y) ** 2;
  }

  /** The least squared distance from a node's box to another box; infinite for an empty node. */
  private gap(node: number, west: number, south: number, east: number, north: number): number {
    const { boxes } = this;
    const across = Math.max(0, boxes[4 * node] - east, west - boxes[4 * node + 2]);
    const along = Math.max(0, boxes[4 * node + 1] - north, south - boxes[4 * node + 3]);
    return across ** 2 + along ** 2;
  }

  /** The greatest squared distance from a node's box to a place. */
  private span(node: number, x: number, y: number): number {
    const { boxes } = this;
    const across = Math.max(x - boxes[4 * node], boxes[4 * node + 2] - x);
    const along = Math.max(y - boxes[4 * node + 1], boxes[4 * node + 3] - y);
    return across ** 2 + along ** 2;
  }

  /** Halves a node's box along its longer side, and gives the first of the two children, or 0 for a leaf. */
  private split(node: number): number {
    const { boxes, links, order } = this;
    if (links[3 * node + 2] > 0 || this.size(node) <= LEAF_POINTS) return links[3 * node + 2];
    const [width, height] = [
      boxes[4 * node + 2] - boxes[4 * node],
      boxes[4 * node + 3] - boxes[4 * node + 1],
    ];
    if (width === 0 && height === 0) return 0;
    const [values, low] = width > height ? [this.xs, boxes[4 * node]] : [this.ys, boxes[4 * node + 1]];
    const half = Math.max(width, height) / 2;
    const [start, end] = [links[3 * node], links[3 * node + 1]];
    const middle = partition(order, start, end, (point) => values[point] - low <= half);
    const child = this.add(start, middle);
    this.add(middle, end);
    return (this.links[3 * node + 2] = child);
  }

  private add(start: number, end: number): number {
    if (3 * this.nodes === this.links.length) {
      this.links = grown(this.links);
      this.boxes = grown(this.boxes);
    }
    const { boxes, links, order, xs, ys } = this;
    let [west, south, east, north] = [Infinity, Infinity, -Infinity, -Infinity];
    for (let slot = start; slot < end; slot++) {
      const point = order[slot];
      if (xs[point] < west) west = xs[point];
      if (xs[point] > east) east = xs[point];
      if (ys[point] < south) south = ys[point];
      if (ys[point] > north) north = ys[point];
    }
    // Points at one spot go in order of index, so that the first is the one that wins a tie.
    if (west === east && south === north && end - start > LEAF_POINTS) order.subarray(start, end).sort();
    const node = this.nodes++;
    links[3 * node] = start;
    links[3 * node + 1] = end;
    links[3 * node + 2] = 0;
    boxes[4 * node] = west;
    boxes[4 * node + 1] = south;
    boxes[4 * node + 2] = east;
    boxes[4 * node + 3] = north;
    return node;
  }
}

/** Moves the points of a run that pass a test to its front, and gives where the others begin. */
export function partition(order: Int32Array, start: number, end: number, passes: (point: number) => boolean) {
  for (let slot = start; slot < end; slot++) {
    const point = order[slot];
    if (passes(point)) {
      order[slot] = order[start];
      order[start++] = point;
    }
  }
  return start;
}
