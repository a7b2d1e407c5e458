import { Refusal } from '../../engine/refusal.js';
import { connect, type Database } from '../../store/database.js';
import { Cache } from '../cache.js';
import { Ledger } from '../ledger.js';
import { learnAt, type LearningTask } from './learning.js';

/** Runs in a worker thread, with one connection of its own and no cache. */
export async function readAndLearn({ databaseUrl, org, position, site, question }: LearningTask) {
  let database: Database | undefined;
  try {
    database = await connect(databaseUrl, { poolSize: 1 });
    const ledger = new Ledger(database, new Cache(0), org);
    const view = await ledger.viewAt(await ledger.pin(), { org, position, clockMs: question.atMs });
    return await learnAt(view, site, question);
  } catch (error) {
    // An error would lose its class on the way out of the thread.
    if (error instanceof Refusal && error.code === 'UNAVAILABLE') return error.code;
    throw error;
  } finally {
    await database?.close();
  }
}
