import { Refusal } from '../../engine/refusal.js';
import { connect, type Database } from '../../store/database.js';
import { Cache } from '../cache.js';
import { Ledger } from '../ledger.js';
import { learnAt, type LearningTask, type TaskResult } from './learning.js';

/** Runs in a worker thread, with one connection of its own and no cache. */
export async function readAndLearn({
  databaseUrl,
  org,
  position,
  site,
  question,
}: LearningTask): Promise<TaskResult> {
  let database: Database | undefined;
  try {
    database = await connect(databaseUrl, { poolSize: 1 });
    const ledger = new Ledger(database, new Cache(0), org);
    const view = await ledger.viewAt(await ledger.pin(), { org, position, clockMs: question.atMs });
    return await learnAt(view, site, question);
  } catch (error) {
    if (error instanceof Refusal) return { code: error.code, message: error.message };
    throw error;
  } finally {
    await database?.close();
  }
}
