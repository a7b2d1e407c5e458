import { Grid } from './grid.js';
import { partition, PointTrees } from './point-trees.js';

export const NOISE = -1;

export interface Clustering {
  readonly clusters: number;
  /** Each point's cluster, or NOISE. Clusters are numbered in the order of their first point. */
  readonly labels: Int32Array;
  /** 1 for a core point. */
  readonly core: Uint8Array;
}

/** The steps to every cell that can hold a neighbour, nearest first. */
const STEPS = [-2, -1, 0, 1, 2]
  .flatMap((east) => [-2, -1, 0, 1, 2].map((north) => ({ east, north })))
  .sort((a, b) => Math.hypot(a.east, a.north) - Math.hypot(b.east, b.north));

/**
 * Exact DBSCAN in the plane. A point is core when `minPoints` points, itself included, lie within `eps`
 * (exactly `eps` is within). A border point joins its nearest core point, and the earliest of equals.
 *
 * A cell's diagonal is `eps`, so the points of a cell are all neighbours: a full cell is all core with no
 * distance taken, and clusters are unions of cells. No list of neighbours is ever made. Memory is linear in
 * the points however they crowd, and so is time on all but contrived input. Coordinates over `eps` must
 * stay below a billion.
 */
export function dbscan(xs: Float64Array, ys: Float64Array, eps: number, minPoints: number): Clustering {
  const grid = new Grid(xs, ys, (eps / Math.SQRT2) * (1 - 1e-6));
  const { cells, starts, order } = grid;
  const trees = new PointTrees(xs, ys, order, cells);
  const squared = eps * eps;
  const core = new Uint8Array(xs.length);
  const labels = new Int32Array(xs.length).fill(NOISE);

  trees.plant(cells, starts, starts.subarray(1));
  for (let cell = 0; cell < cells; cell++) {
    const wanted = minPoints - (starts[cell + 1] - starts[cell]);
    const others = wanted > 0 ? cellsAround(grid, cell, 1) : [];
    for (let slot = starts[cell]; slot < starts[cell + 1]; slot++) {
      const point = order[slot];
      let missing = wanted;
      for (let other = 0; missing > 0 && other < others.length; other++) {
        missing -= trees.count(others[other], xs[point], ys[point], squared, missing);
      }
      if (missing <= 0) core[point] = 1;
    }
  }

  const coreEnds = new Int32Array(cells);
  const isCore = (point: number) => core[point] === 1;
  for (let cell = 0; cell < cells; cell++)
    coreEnds[cell] = partition(order, starts[cell], starts[cell + 1], isCore);
  trees.plant(cells, starts, coreEnds);
  const roots = joinCells(grid, coreEnds, (a, b) => trees.touch(a, b, squared));
  for (let cell = 0; cell < cells; cell++) {
    for (let slot = starts[cell]; slot < coreEnds[cell]; slot++) labels[order[slot]] = roots[cell];
  }

  for (let cell = 0; cell < cells; cell++) {
    const around = coreEnds[cell] < starts[cell + 1] ? cellsAround(grid, cell, 0) : [];
    for (let slot = coreEnds[cell]; slot < starts[cell + 1]; slot++) {
      const point = order[slot];
      const best = { point: -1, squared };
      for (const other of around) trees.findNearest(other, xs[point], ys[point], best);
      if (best.point >= 0) labels[point] = labels[best.point];
    }
  }
  return { clusters: renumber(labels, cells), labels, core };
}

function cellsAround(grid: Grid, cell: number, firstStep: number): number[] {
  const found = [];
  for (let step = firstStep; step < STEPS.length; step++) {
    const other = grid.beside(cell, STEPS[step].east, STEPS[step].north);
    if (other >= 0) found.push(other);
  }
  return found;
}

/** Union-find over the cells with core points. Near steps go first, which leaves few far pairs to test. */
function joinCells(grid: Grid, coreEnds: Int32Array, touch: (a: number, b: number) => boolean): Int32Array {
  const parents = new Int32Array(grid.cells).map((_, cell) => cell);
  const rootOf = (cell: number) => {
    while (parents[cell] !== cell) cell = parents[cell] = parents[parents[cell]];
    return cell;
  };
  const coreCells = parents.filter((cell) => coreEnds[cell] > grid.starts[cell]);
  for (const { east, north } of STEPS) {
    if (east < 0 || (east === 0 && north <= 0)) continue;
    for (let index = 0; index < coreCells.length; index++) {
      const cell = coreCells[index];
      const other = grid.beside(cell, east, north);
      if (other >= 0 && rootOf(cell) !== rootOf(other) && touch(cell, other)) {
        parents[rootOf(other)] = rootOf(cell);
      }
    }
  }
  return parents.map((_, cell) => rootOf(cell));
}

function renumber(labels: Int32Array, cells: number): number {
  const numbers = new Int32Array(cells).fill(NOISE);
  let clusters = 0;
  for (let point = 0; point < labels.length; point++) {
    const root = labels[point];
    if (root === NOISE) continue;
    if (numbers[root] === NOISE) numbers[root] = clusters++;
    labels[point] = numbers[root];
  }
  return clusters;
}
