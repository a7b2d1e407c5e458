import type { Database } from '../store/database.js';
import { readHead } from '../store/organisations.js';
import { leaseProgress, readProgress, saveProgress, startProgress } from '../store/progress.js';
import type { Derivation } from './derivation.js';
import { DERIVATIONS } from './derivations.js';

/** A lease holds up no reader and no writer, so a builder may think for longer than they may. */
const PATIENCE_MS = 60_000;

export interface BuildOptions {
  readonly derivations?: readonly Derivation[];
  /** Leaves a derivation to the builder that is already at it, where the default is to take turns. */
  readonly skipBusy?: boolean;
  /** Asked after each step, with the share of the work that is done; false stops the build. */
  readonly onStep?: (share: number) => boolean | void;
}

/**
 * Brings derived data up to the present head of the log, a short transaction at a time, with the derivations
 * taking turns. Returns whether all of them got there.
 */
export async function build(database: Database, org: number, options: BuildOptions = {}): Promise<boolean> {
  const { derivations = DERIVATIONS, skipBusy = false, onStep } = options;
  const { position: head } = await readHead(database, org);
  const progress = await readProgress(database, org);
  for (const { name } of derivations) if (!progress.has(name)) await startProgress(database, org, name);
  const reached = ({ name }: Derivation) => Math.min(head, progress.get(name) ?? 0);

  const queue = derivations.filter((derivation) => reached(derivation) < head);
  for (let derivation = queue.shift(); derivation; derivation = queue.shift()) {
    const position = await step(database, org, derivation, head, !skipBusy);
    if (position === undefined) continue;
    progress.set(derivation.name, position);
    if (position < head) queue.push(derivation);
    if (
      onStep?.(derivations.reduce((sum, each) => sum + reached(each), 0) / head / derivations.length) ===
      false
    )
      break;
  }
  return derivations.every((derivation) => reached(derivation) === head);
}

/** Makes derived data anew. Meanwhile readers replay the log, so their answers stay the same. */
export async function rebuild(database: Database, org: number, options: BuildOptions = {}): Promise<void> {
  for (const derivation of options.derivations ?? DERIVATIONS) {
    await startProgress(database, org, derivation.name);
    await database.transaction(async (sql) => {
      await leaseProgress(sql, org, derivation.name, true);
      await derivation.clear(sql, org);
      await saveProgress(sql, org, derivation.name, 0);
    });
  }
  await build(database, org, options);
}

/** Describes each way in which derived data differs from a replay of the log. */
export async function* verify(database: Database, org: number): AsyncGenerator<string> {
  for (const derivation of DERIVATIONS) {
    for await (const difference of derivation.verify(database, org))
      yield `${derivation.name}: ${difference}`;
  }
}

function step(database: Database, org: number, derivation: Derivation, head: number, wait: boolean) {
  return database.transaction(
    async (sql) => {
      const from = await leaseProgress(sql, org, derivation.name, wait);
      if (from === undefined || from >= head) return from;
      const to = await derivation.advance(sql, org, from, head);
      await saveProgress(sql, org, derivation.name, to);
      return to;
    },
    { patienceMs: PATIENCE_MS },
  );
}
