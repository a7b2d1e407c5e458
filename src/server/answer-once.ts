import { DEFAULT_LIMITS, type Limits } from '../engine/limits.js';
import { badInput } from '../engine/refusal.js';
import { Ledgers } from '../loaders/ledger.js';
import type { Database } from '../store/database.js';
import { Apollo } from './apollo.js';
import { Gateway, type Answer } from './gateway.js';
import { unstoredKey } from './keys/keyring.js';
import { Meter } from './keys/meter.js';
import { Operation } from './operations/operation.js';
import type { Variables } from './operations/variables.js';

export interface Question {
  readonly query: string;
  readonly variables?: Variables;
  readonly operationName?: string;
  readonly limits?: Partial<Limits>;
}

/** Answers as a server would answer an admin key, for someone who can reach the database anyway. */
export async function answerOnce(database: Database, org: number, question: Question): Promise<Answer> {
  const limits = { ...DEFAULT_LIMITS, ...question.limits };
  const log = { debug() {}, info() {}, warn() {}, error: console.error };
  const gateway = new Gateway(limits, log);
  const apollo = new Apollo(limits, log);
  await apollo.start();
  try {
    const operation = await apollo.accept(org, question.query, question.operationName);
    if (!(operation instanceof Operation)) return operation;
    if (operation.type === 'subscription') throw badInput('A subscription needs a server and a WebSocket.');
    const ledger = new Ledgers(database).of(org);
    const caller = unstoredKey('tidemark query');
    const session = { caller, ledger, view: await ledger.pin(), meter: new Meter(org, caller.id, null) };
    return await gateway.run(session, operation, question.variables);
  } catch (error) {
    return gateway.refuse(error);
  } finally {
    await apollo.stop();
  }
}
