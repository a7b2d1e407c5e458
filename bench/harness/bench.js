import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Random } from '../../dist/engine/random.js';
import { load, median, percentile, timed } from './load.js';
import { peerPool } from './peer-pool.js';
import { runCommand, startConstant, startPeer, startTidemark } from './processes.js';
import { figure } from './results.js';

/** The machine's own speed drifts, so the sides take several short turns. */
const ROUNDS = 4;
const ANSWERS_COMPARED = 25;

/** What a suite is given. Whatever it starts through this is stopped when the suite ends. */
export class Bench {
  #cleanUps = [];
  #datasets;
  #results;
  #rows = 0;

  constructor(options, datasets, results) {
    this.options = options;
    this.#datasets = datasets;
    this.#results = results;
  }

  /** A size at this run's scale. */
  scaled(count) {
    return Math.max(1, Math.round(count * this.options.scale));
  }

  /** Whether `--only` keeps a row. */
  wants(work) {
    return this.options.only?.test(work) ?? true;
  }

  /** A data set that suites share and do not write to. After `fill`, it is built and vacuumed. */
  dataset(name, fill) {
    return this.#datasets.shared(name, fill);
  }

  /** A database to write to: empty, or a copy of a data set that no server is using. */
  async scratch(original) {
    const data = await this.#datasets.scratch(original);
    this.atEnd(() => this.#datasets.drop(data));
    return data;
  }

  folder() {
    const folder = mkdtempSync(join(tmpdir(), 'tidemark-bench-'));
    this.atEnd(() => rmSync(folder, { recursive: true, force: true }));
    return folder;
  }

  /** `tidemark serve`, in a process of its own. */
  async serve(data, flags) {
    return this.#stoppedAtEnd(await startTidemark(data, flags));
  }

  /** Mercurius with the module at a URL, in a process of its own. */
  async peer(data, module, flags) {
    return this.#stoppedAtEnd(await startPeer(data, module, flags));
  }

  /** A server that does no work, which shows what HTTP alone costs. */
  async constant() {
    return this.#stoppedAtEnd(await startConstant());
  }

  /** `{ sql, pool }` for a peer that is a bare statement. */
  peerSql(data) {
    const peer = peerPool(data.url);
    this.atEnd(() => peer.pool.end());
    return peer;
  }

  command(data, ...words) {
    return runCommand([...words, '--database-url', data.url]);
  }

  /**
   * Requests a second over HTTP. `request(random)` gives `{ query, variables }`, the same for both servers,
   * whose answers are compared first. Then they take turns under load, with requests that do not repeat.
   */
  async throughput({ work, ours, peer, request, connections, sameAnswers = true, ...row }) {
    if (!this.wants(work)) return undefined;
    const seed = 1000 * ++this.#rows;
    for (let nth = 0, random = new Random(seed); sameAnswers && nth < ANSWERS_COMPARED; nth++) {
      const { query, variables } = request(random);
      assertSame(await ours.ask(query, variables), await peer.ask(query, variables), work);
    }
    const runs = [[], []];
    for (let round = 0; round <= ROUNDS; round++) {
      for (const [side, server] of [ours, peer].entries()) {
        const random = new Random(seed + 1 + round);
        const run = await load(server, () => request(random), {
          seconds: this.options.seconds / (round === 0 ? 1 : ROUNDS),
          connections,
        });
        // The first round only warms up.
        if (round > 0) runs[side].push(run);
      }
    }
    const [mine, theirs] = runs.map((each) => {
      const latencies = each.flatMap((run) => run.latencies);
      const perSecond = latencies.length / each.reduce((total, run) => total + run.seconds, 0);
      return { perSecond, p99: percentile(latencies, 0.99) };
    });
    const [oursNote, peerNote] = [mine, theirs].map(({ p99 }) => `p99 ${figure(p99)} ms`);
    this.compare({
      work,
      unit: 'req/s',
      ours: mine.perSecond,
      peer: theirs.perSecond,
      oursNote,
      peerNote,
      ...row,
    });
    return { ours: mine, peer: theirs };
  }

  /** `row(work, query, variables, more)`: `throughput` for two servers, with `variables(random)` for each request. */
  rowsOf(ours, peer) {
    return (work, query, variables, more) => {
      const request = (random) => ({ query, variables: variables(random) });
      return this.throughput({ work, ours, peer, request, ...more });
    };
  }

  /**
   * The median time of one piece of work at a time. `ours(nth)` and `peer(nth)` take turns and give their
   * answers, which are compared, after `answer` has shaped each outside the timing.
   */
  async latency({ work, ours, peer, runs = 9, warmUps = 1, answer = (result) => result, ...row }) {
    if (!this.wants(work)) return undefined;
    const times = [[], []];
    for (let nth = 0; nth < warmUps + runs; nth++) {
      const both = [await timed(() => ours(nth)), await timed(() => peer(nth))];
      assertSame(await answer(both[0].result), await answer(both[1].result), work);
      if (nth >= warmUps) both.forEach(({ ms }, side) => times[side].push(ms));
    }
    const medians = { ours: median(times[0]), peer: median(times[1]) };
    this.compare({ work, unit: 'ms', ...medians, ...row });
    return medians;
  }

  /** Adds a row: `{ work, ours, peer, unit, peerName, target }`. The target is 1 unless given; null is none. */
  compare(row) {
    this.#results.compare(row);
  }

  /** Adds a row with no peer: `{ work, value, unit, atMost, atLeast }`. */
  figure(row) {
    this.#results.figure(row);
  }

  atEnd(cleanUp) {
    this.#cleanUps.push(cleanUp);
  }

  async cleanUp() {
    for (const cleanUp of this.#cleanUps.splice(0).reverse()) await cleanUp();
  }

  #stoppedAtEnd(server) {
    this.atEnd(server.stop);
    return server;
  }
}

/** Fractions are compared to nine digits. */
export function assertSame(ours, peer, work) {
  const rounded = (_, part) => (typeof part === 'number' && part % 1 ? Number(part.toPrecision(9)) : part);
  const [mine, theirs] = [ours, peer].map((answer) => JSON.parse(JSON.stringify(answer, rounded)));
  try {
    assert.deepEqual(mine, theirs);
  } catch (error) {
    throw new Error(`The answers differ for "${work}": ${error.message.slice(0, 1500)}`);
  }
}
