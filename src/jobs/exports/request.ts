import { createHash, randomBytes } from 'node:crypto';
import type { Question } from '../../engine/exports/question.js';
import { overLimit } from '../../engine/refusal.js';
import type { Ledger } from '../../loaders/ledger.js';
import type { View } from '../../loaders/view.js';
import { countQueued, joinRun, readLatestRun, startRun } from '../../store/exports/requests.js';
import { tellQueued } from './bell.js';
import { isUnchanged } from './unchanged.js';

export interface ExportRequest {
  readonly question: Question;
  /** The id of the API key that asks. */
  readonly owner: string;
  readonly maxAgeSeconds: number;
  readonly mostQueued: number;
}

/** Records a request, with a run that already answers it or else a new one, and returns its id. */
export async function requestExport(ledger: Ledger, present: View, wanted: ExportRequest): Promise<string> {
  const { database, org } = ledger;
  const { question, owner, maxAgeSeconds, mostQueued } = wanted;
  const request = { org, id: newId(present.clockMs), owner, requestedMs: present.clockMs };
  const fingerprint = createHash('sha256').update(JSON.stringify(question)).digest('base64url');

  // No lock is held. A round is repeated only when another request, or the run itself, got in first.
  for (;;) {
    const { generation, sharable } = await readLatestRun(database, request, fingerprint);
    if (sharable) {
      const checked = { position: sharable.checkedPosition, clockMs: sharable.checkedClockMs };
      if (present.position < checked.position) present = await ledger.pin();
      const youngEnough = maxAgeSeconds > 0 && request.requestedMs - sharable.clockMs <= maxAgeSeconds * 1000;
      const accepted = youngEnough || question.knownAt !== undefined;
      if (accepted || (await isUnchanged(question, checked, present))) {
        if (await joinRun(database, request, sharable.run, accepted ? checked : present)) return request.id;
        continue;
      }
    }
    if ((await countQueued(database, org)) >= mostQueued) {
      throw overLimit("The organisation's queue of exports is full", mostQueued);
    }
    const run = { fingerprint, generation: generation + 1, question, mark: question.knownAt ?? present };
    if (await startRun(database, request, run)) break;
  }
  tellQueued(database);
  return request.id;
}

export const EXPORT_ID = /^[0-9a-f]{28}$/;

/** Ids sort by time, and say nothing about how many there are. */
const newId = (nowMs: number) => nowMs.toString(16).padStart(12, '0') + randomBytes(8).toString('hex');
