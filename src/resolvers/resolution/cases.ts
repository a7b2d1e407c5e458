import type { GraphQLResolveInfo } from 'graphql';
import { Args, Ctx, FieldResolver, Info, Query, Resolver, Root } from 'type-graphql';
import { notACursor } from '../../engine/log/mark.js';
import { eventOf } from '../../engine/log/public-event.js';
import { after } from '../../engine/maybe-async.js';
import { located } from '../../engine/refusal.js';
import { listCases, type Place } from '../../engine/resolution/pivot/listing.js';
import { pivot } from '../../engine/resolution/pivot/pivot.js';
import { CaseReader } from '../../engine/resolution/pivot/reader.js';
import { checkRules } from '../../engine/resolution/pivot/rules.js';
import { withBlocks } from '../../loaders/resolution/block-source.js';
import { loadCase, loadMessages } from '../../loaders/resolution/one-case.js';
import type { View } from '../../loaders/view.js';
import { CaseArgs, CasesArgs } from '../../schema/resolution/arguments.js';
import { Case, CasePage } from '../../schema/resolution/case.js';
import { viewAt, type Context } from '../context.js';
import { pageOf, pageStart } from '../paging.js';
import { Terms } from '../terms.js';
import { selectedFields } from './selected-fields.js';
import { passCost, selectionOf } from './selection.js';

@Resolver(() => Case)
export class CaseResolver {
  @Query(() => Case, { nullable: true, description: 'One case; null when it has no message that stands.' })
  @Terms({ scopes: ['RESOLUTION_READ'] })
  case(@Args(() => CaseArgs) args: CaseArgs, @Ctx() context: Context, @Info() info: GraphQLResolveInfo) {
    return after(viewAt(context, args.knownAt), (view) =>
      after(
        loadCase(view, args.id, selectedFields(info)),
        (found) => found && Object.assign(found, { view }),
      ),
    );
  }

  @FieldResolver()
  @Terms({ scopes: ['EVENTS_READ'] })
  messages(@Root() { view, id }: { view: View; id: string }, @Ctx() { limits }: Context) {
    return after(loadMessages(view, id, limits.buckets), (messages) =>
      messages.map((each) => eventOf(each, view)),
    );
  }
}

@Resolver(() => CasePage)
export class CasePageResolver {
  @Query(() => CasePage, { description: 'The cases behind a group, in order of start and then of id.' })
  @Terms<CasesArgs>({
    scopes: ['RESOLUTION_READ'],
    cost: (args) => passCost(args) + Math.ceil(args.first / 10),
    rows: ({ first }) => first,
  })
  async cases(
    @Args(() => CasesArgs) args: CasesArgs,
    @Ctx() context: Context,
    @Info() info: GraphQLResolveInfo,
  ) {
    const { interval, filters } = selectionOf(args, context);
    const { view, after } = await pageStart(context, args);
    const place = after === undefined ? undefined : placeOf(after, args.after!);
    const rest = { start: Math.max(interval.start, place?.start ?? -Infinity), end: interval.end };
    const cases = await withBlocks(view, (source) =>
      listCases(new CaseReader(source, rest, filters), args.first + 1, place, selectedFields(info)),
    );
    const nodes = cases.map((each) => Object.assign(each, { view }));
    return {
      view,
      interval,
      filters,
      ...pageOf(view, nodes, args.first, ({ start, id }) => `${start} ${id}`),
    };
  }

  @FieldResolver()
  async totalCount(@Root() { view, interval, filters }: ReturnType<typeof selectionOf> & { view: View }) {
    const question = { axes: [], rules: checkRules(null, view.clockMs), withDurations: false };
    const { total } = await withBlocks(view, (source) =>
      pivot(new CaseReader(source, interval, filters), question, 1),
    );
    return total.cases;
  }
}

function placeOf(text: string, cursor: string): Place {
  const parts = /^(-?\d{1,15}) (.+)$/s.exec(text);
  if (!parts) throw located(notACursor(cursor), 'after');
  return { start: Number(parts[1]), id: parts[2] };
}
