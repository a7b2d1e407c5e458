import type { GraphQLResolveInfo } from 'graphql';
import { Args, Ctx, Info, Query, Resolver } from 'type-graphql';
import { overLimit } from '../../engine/refusal.js';
import { attributeAxis, dimensionAxis } from '../../engine/resolution/pivot/axes.js';
import { pivot } from '../../engine/resolution/pivot/pivot.js';
import { CaseReader } from '../../engine/resolution/pivot/reader.js';
import { checkRules } from '../../engine/resolution/pivot/rules.js';
import { withBlocks } from '../../loaders/resolution/block-source.js';
import { ResolutionRateArgs } from '../../schema/resolution/arguments.js';
import { ResolutionReport } from '../../schema/resolution/report.js';
import { viewAt, type Context } from '../context.js';
import { Terms } from '../terms.js';
import { withinGroupAllowance } from './group-allowance.js';
import { selectedFields } from './selected-fields.js';
import { checkAxisCount, passCost, selectionOf } from './selection.js';

@Resolver()
export class ResolutionResolver {
  @Query(() => ResolutionReport, {
    description: 'What became of the cases that began in a range, in groups.',
  })
  @Terms<ResolutionRateArgs>({
    scopes: ['RESOLUTION_READ'],
    cost: (args) => passCost(args) * Math.max(1, args.dim.length + args.byAttribute.length),
  })
  async resolutionRate(
    @Args(() => ResolutionRateArgs) args: ResolutionRateArgs,
    @Ctx() context: Context,
    @Info() info: GraphQLResolveInfo,
  ) {
    const { zone, interval, filters } = selectionOf(args, context);
    const axes = [...args.dim.map((dim) => dimensionAxis(dim, zone)), ...args.byAttribute.map(attributeAxis)];
    checkAxisCount('dim and byAttribute', axes.length);
    const view = await viewAt(context, args.knownAt);
    const question = {
      axes,
      rules: checkRules(args.rules, view.clockMs),
      withDurations: selectedFields(info).has('duration'),
    };
    const { buckets } = context.limits;
    const report = await withinGroupAllowance(context, info.path.key, () =>
      withBlocks(view, (source) => pivot(new CaseReader(source, interval, filters), question, buckets)),
    );
    const bins = report.groups.length * (question.rules.binEdgesSeconds.length + 1);
    if (bins > buckets && selectedFields(info, 'total').has('histogram'))
      throw overLimit(`the histograms have ${bins} bins in all`, buckets);
    return report;
  }
}
