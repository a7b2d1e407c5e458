import { Args, Ctx, Mutation, Query, Resolver, Subscription } from 'type-graphql';
import { eventFromInput } from '../engine/log/event-input.js';
import { notACursor } from '../engine/log/mark.js';
import { eventOf } from '../engine/log/public-event.js';
import { domainsGranted, type Scope } from '../engine/log/scopes.js';
import { DOMAIN_OF, DOMAINS, SUBJECTS, type Subject } from '../engine/log/subjects.js';
import { located, overLimit, Refusal } from '../engine/refusal.js';
import { resolveRange } from '../engine/time/calendar.js';
import { followLog } from '../loaders/follow-log.js';
import {
  Event,
  EventPage,
  EventRecordedArgs,
  EventsArgs,
  KeyPage,
  KeysArgs,
  Receipt,
  RecordArgs,
} from '../schema/log.js';
import { readEvents } from '../store/events.js';
import { viewAt, type Context } from './context.js';
import { pageOf, pageStart } from './paging.js';
import { streamOf } from './stream.js';
import { Terms } from './terms.js';

const rawEventScopes = ({ subject }: { subject?: Subject }): Scope[] =>
  subject ? ['EVENTS_READ', `${DOMAIN_OF[subject]}_READ`] : ['EVENTS_READ'];

@Resolver()
export class LogResolver {
  @Mutation(() => Receipt, {
    description:
      "Appends events, all or none, and returns once they are durable. Needs their domains' write scopes.",
  })
  @Terms<RecordArgs>({ scopes: [], cost: ({ events }) => Math.ceil(events.length / 10) })
  record(
    @Args(() => RecordArgs) { events }: RecordArgs,
    @Ctx() { ledger, caller, limits }: Context,
  ): Promise<Receipt> {
    const domains = domainsGranted(caller.scopes, 'WRITE');
    if (domains.length === 0) throw new Refusal('FORBIDDEN', 'record needs an API key with a write scope.');
    if (events.length > limits.events)
      throw overLimit(`events: it lists ${events.length} events`, limits.events);
    const checked = events.map((input, index) => {
      try {
        const event = eventFromInput(input);
        if (event.subject === null || domains.includes(DOMAIN_OF[event.subject])) return event;
        const scope = `${DOMAIN_OF[event.subject]}_WRITE`;
        throw new Refusal('FORBIDDEN', `this ${event.kind} needs an API key with the scope ${scope}.`, {
          scope,
        });
      } catch (error) {
        throw located(error, `events[${index}]`, { index });
      }
    });
    return ledger.record(checked, { domains });
  }

  @Query(() => EventPage, { description: 'The events behind an answer, in log order, voided ones included.' })
  @Terms<EventsArgs>({
    scopes: rawEventScopes,
    // Without a key, finding a few matches can take a pass over the whole log.
    cost: ({ first, key, subject, range }) =>
      Math.ceil(first / 10) + (key == null && (subject || range) ? 100 : 0),
  })
  async events(@Args(() => EventsArgs) args: EventsArgs, @Ctx() context: Context): Promise<EventPage> {
    const { view, after = '0' } = await pageStart(context, args);
    if (!/^\d{1,15}$/.test(after)) throw located(notACursor(args.after!), 'after');
    const events = await readEvents(view.database, view.org, {
      after: Number(after),
      through: view.position,
      limit: args.first + 1,
      subjects: readableSubjects(context, args.subject) ?? (args.key === undefined ? undefined : SUBJECTS),
      key: args.key,
      range: args.range && resolveRange(args.range, view.settings.timeZone),
    });
    const shown = events.map((event) => eventOf(event, view));
    return pageOf(view, shown, args.first, ({ mark }) => String(mark.position));
  }

  @Query(() => KeyPage, { description: 'The keys of a subject that any event has named.' })
  @Terms<KeysArgs>({
    scopes: ({ subject }) => [`${DOMAIN_OF[subject]}_READ`],
    cost: ({ first }) => Math.ceil(first / 100),
  })
  async keys(@Args(() => KeysArgs) args: KeysArgs, @Ctx() context: Context): Promise<KeyPage> {
    const { view, after } = await pageStart(context, args);
    const keys = await view.keys(args.subject, { after, startsWith: args.startsWith, limit: args.first + 1 });
    return pageOf(view, keys, args.first, (key) => key);
  }

  @Subscription(() => Event, {
    topics: 'log',
    description: 'Each event after a mark, once and in log order.',
  })
  @Terms<EventRecordedArgs>({ scopes: rawEventScopes, cost: () => 100 })
  async eventRecorded(@Args(() => EventRecordedArgs) args: EventRecordedArgs, @Ctx() context: Context) {
    const subjects = readableSubjects(context, args.subject);
    const start = await viewAt(context, args.after, 'after');
    return streamOf(async function* (signal) {
      for await (const { events } of followLog(context.ledger, start, signal)) {
        for (const event of events) {
          if (subjects && !subjects.includes(event.subject!)) continue;
          yield eventOf(event, { org: start.org, position: event.position });
        }
      }
    });
  }
}

/** Undefined when the caller asks for everything and may read it. */
export function readableSubjects({ caller }: Context, wanted: Subject | undefined): Subject[] | undefined {
  if (wanted) return [wanted];
  const domains = domainsGranted(caller.scopes, 'READ');
  if (domains.length === 0)
    throw new Refusal('FORBIDDEN', "Raw events need an API key with a domain's read scope.");
  return domains.length === DOMAINS.length
    ? undefined
    : SUBJECTS.filter((each) => domains.includes(DOMAIN_OF[each]));
}
