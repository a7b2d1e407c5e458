import { Args, Ctx, Mutation, Query, Resolver } from 'type-graphql';
import { questionOf, scopesFor } from '../engine/exports/question.js';
import { notACursor } from '../engine/log/mark.js';
import { grants } from '../engine/log/scopes.js';
import { badInput, located, shown } from '../engine/refusal.js';
import { EXPORT_ID, requestExport } from '../jobs/exports/request.js';
import { Export, ExportArgs, ExportPage, ExportsArgs, RequestExportArgs } from '../schema/exports.js';
import {
  cancelRequest,
  readExport,
  readExports,
  type Reader,
  type StoredExport,
} from '../store/exports/requests.js';
import { viewAt, type Context } from './context.js';
import { readableSubjects } from './log.js';
import { pageOf, pageStart } from './paging.js';
import { Terms } from './terms.js';

export const REQUEST_COST = 100;

@Resolver()
export class ExportResolver {
  @Mutation(() => Export, {
    description: 'Asks for a report as a file. Requests for the same thing share one run.',
  })
  @Terms<RequestExportArgs>({ scopes: ({ input }) => scopesFor(input.report), cost: () => REQUEST_COST })
  async requestExport(@Args(() => RequestExportArgs) { input }: RequestExportArgs, @Ctx() given: Context) {
    // Pinned again, so as to see what the fields before this one have recorded.
    const context = { ...given, view: await given.ledger.pin() };
    const { ledger, view, caller, limits } = context;
    const maxAgeSeconds = input.maxAgeSeconds ?? view.settings.exportMaxAgeSeconds;
    if (maxAgeSeconds < 0) throw badInput(`maxAgeSeconds: ${maxAgeSeconds} is negative; give 0 or more.`);
    const question = questionOf(
      {
        report: input.report,
        format: input.format ?? 'CSV',
        range: input.range ?? undefined,
        at: input.at ?? undefined,
        timeZone: input.timeZone ?? undefined,
        keys: input.keys ?? undefined,
        subjects: input.report === 'EVENTS' ? readableSubjects(context, undefined) : undefined,
        knownAt: input.knownAt == null ? undefined : await viewAt(context, input.knownAt),
      },
      view.settings,
    );
    const mostQueued = limits.queuedExports;
    const id = await requestExport(ledger, view, { question, owner: caller.id, maxAgeSeconds, mostQueued });
    return findExport(context, id);
  }

  @Mutation(() => Export, {
    description: 'Withdraws a request. Its run stops unless another request shares it.',
  })
  @Terms({ scopes: ['EXPORT'] })
  async cancelExport(@Args(() => ExportArgs) { id }: ExportArgs, @Ctx() context: Context) {
    const found = await findExport(context, id);
    if (!found) throw badInput(`id: this API key has no export ${shown(id)}.`);
    if (found.status === 'FAILED' || found.status === 'EXPIRED') return found;
    await cancelRequest(context.view.database, context.view.org, id);
    return findExport(context, id);
  }

  @Query(() => Export, {
    nullable: true,
    description: 'An export as it is now; null unless this API key requested it or is an admin.',
  })
  @Terms({ scopes: ['EXPORT'] })
  export(@Args(() => ExportArgs) { id }: ExportArgs, @Ctx() context: Context) {
    return findExport(context, id);
  }

  @Query(() => ExportPage, {
    description: "This API key's exports, or everyone's for an admin; newest first.",
  })
  @Terms<ExportsArgs>({ scopes: ['EXPORT'], cost: ({ first }) => Math.ceil(first / 10) })
  async exports(@Args(() => ExportsArgs) args: ExportsArgs, @Ctx() context: Context): Promise<ExportPage> {
    const { view, after } = await pageStart(context, args);
    if (after !== undefined && !EXPORT_ID.test(after)) throw located(notACursor(args.after!), 'after');
    const found = await readExports(view.database, readerOf(context), { after, limit: args.first + 1 });
    return pageOf(view, found.map(exportOf), args.first, ({ id }) => id);
  }
}

export const EXPORT_RESOLVERS = [ExportResolver];

export const readerOf = ({ view, caller }: Pick<Context, 'view' | 'caller'>): Reader => ({
  org: view.org,
  owner: grants(caller.scopes, 'ADMIN') ? undefined : caller.id,
  nowMs: view.clockMs,
});

async function findExport(context: Context, id: string): Promise<Export | undefined> {
  const stored = await readExport(context.view.database, readerOf(context), id);
  return stored && exportOf(stored);
}

const exportOf = (stored: StoredExport): Export => ({
  ...stored,
  mark: stored,
  shared: stored.run !== stored.id,
  url: stored.status === 'DONE' ? `/exports/${stored.id}` : null,
});
