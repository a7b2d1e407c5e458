import { isUtf8 } from 'node:buffer';
import type { JsMsg } from '@nats-io/jetstream';
import type { NewEvent } from '../../engine/log/event.js';
import { badInput, overLimit, Refusal } from '../../engine/refusal.js';
import type { Database } from '../../store/database.js';
import { LogWriter } from '../../store/log-writer.js';
import { setAside, type SetAsideMessage } from '../../store/set-aside.js';
import { eventFromText } from '../json-lines.js';
import { recordAroundConflicts } from '../record-around-conflicts.js';
import { conflictCause } from '../verdicts.js';

const decoder = new TextDecoder();

/** Makes messages durable: each as an event in the log, or else set aside with the reason. */
export class MessageWriter {
  readonly totals = { recorded: 0, duplicates: 0, setAside: 0 };
  private readonly writer: LogWriter;

  constructor(
    private readonly database: Database,
    private readonly org: number,
    private readonly mostBytes: number,
  ) {
    this.writer = new LogWriter(database, org);
  }

  /** Returns the messages that were set aside. Doing it again with the same messages changes nothing. */
  async write(messages: readonly JsMsg[]): Promise<SetAsideMessage[]> {
    const { database, org, totals } = this;
    const [events, sources, bad]: [NewEvent[], JsMsg[], SetAsideMessage[]] = [[], [], []];
    for (const message of messages) {
      try {
        events.push(this.eventOf(message));
        sources.push(message);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        bad.push(withReason(message, error.message));
      }
    }
    const conflicts = await recordAroundConflicts(database, org, events, async (wanted) => {
      const { recorded, duplicates } = await this.writer.record(wanted);
      totals.recorded += recorded;
      totals.duplicates += duplicates;
    });
    for (const index of conflicts) bad.push(withReason(sources[index], conflictCause(events[index].id)));
    if (bad.length > 0) await setAside(database, org, bad);
    totals.setAside += bad.length;
    return bad;
  }

  private eventOf({ data }: JsMsg): NewEvent {
    if (data.length > this.mostBytes) throw overLimit(`it has ${data.length} bytes`, this.mostBytes);
    if (!isUtf8(data)) throw badInput('it is not UTF-8 text.');
    return eventFromText(decoder.decode(data));
  }
}

const withReason = ({ info, time, subject, data }: JsMsg, reason: string): SetAsideMessage => ({
  stream: info.stream,
  sequence: info.streamSequence,
  publishedMs: time.getTime(),
  subject: subject.replaceAll('\0', '\uFFFD'),
  payload: Buffer.from(data),
  reason,
});
