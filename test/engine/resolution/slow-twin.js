// Resolution as docs/resolution.md defines it, a case and a rule at a time. `log` is a list of `EventInput`s
// with times in milliseconds, cut at the mark.
import { DateTime } from 'luxon';

const LABELS = {
  REGION: 'region',
  PRODUCT_CATEGORY: 'productCategory',
  PROBLEM_CATEGORY: 'problemCategory',
  CHANNEL: 'channel',
  ROUTE: 'route',
  AGENT: 'agent',
  SELLER: 'seller',
};

/** The cases of a range that pass the filters, by start and then id. */
export function slowCases(log, { range, where = [], timeZone }) {
  const voided = new Set(log.map((event) => event.void?.event));
  const events = log.filter(({ id }) => !voided.has(id));
  const messages = events.filter(({ message }) => message).map(({ message }) => message);
  return [...new Set(messages.map((message) => message.case))]
    .map((id) =>
      slowCase(
        id,
        messages.filter((message) => message.case === id),
        events,
      ),
    )
    .filter(({ start }) => start >= range.start && start < range.end)
    .filter((each) =>
      where.every((filter) => {
        const value = valueOf(each, filter.dim, timeZone);
        return (filter.in?.includes(value) ?? true) && !filter.notIn?.includes(value);
      }),
    )
    .sort((a, b) => a.start - b.start || (a.id < b.id ? -1 : 1));
}

export function slowReport(log, query, clockMs) {
  const { dim = [], byAttribute = [], rules = {}, timeZone } = query;
  const cases = slowCases(log, query);
  const keyOf = (each) => [
    ...dim.map((name) => valueOf(each, name, timeZone)),
    ...byAttribute.map(({ subject, name }) => each.attribute(subject, name)),
  ];
  const keys = [...new Set(cases.map((each) => JSON.stringify(keyOf(each))))].map((text) => JSON.parse(text));
  const rank = (value, index) =>
    ['MINUTE', 'HOUR'].includes(dim[index]) ? Date.parse(value) : (value ?? '\uffff');
  keys.sort((a, b) => {
    const index = a.findIndex((value, at) => value !== b[at]);
    return rank(a[index], index) < rank(b[index], index) ? -1 : 1;
  });
  const members = (key) => cases.filter((each) => keyOf(each).every((value, index) => value === key[index]));
  return {
    total: slowGroup([], cases, rules, clockMs),
    groups: keys.map((key) => slowGroup(key, members(key), rules, clockMs)),
  };
}

/** The fields of a slow case that callers see. */
export const publicCase = (each) => ({ ...each, attribute: undefined, handlers: undefined });

function slowCase(id, given, events) {
  const messages = given.toSorted((a, b) => a.at - b.at);
  const { outcome, at: end } = messages.at(-1);
  const counted = [...messages];
  while (outcome && counted.at(-2)?.outcome === outcome) counted.pop();
  const last = (field, among = messages) => among.findLast((message) => message[field])?.[field] ?? null;
  const handlers = counted
    .map(({ handler }) => handler)
    .filter((handler, at, all) => handler !== all[at - 1]);
  const isTransfer = ({ handler, channel }, at) =>
    at > 0 &&
    (handler !== counted[at - 1].handler ||
      (channel && channel !== (last('channel', counted.slice(0, at)) ?? channel)));
  const attribute = (subject, name) => {
    const key = last(subject.toLowerCase());
    const described = events
      .filter(({ describe }) => describe?.subject === subject && describe.key === key)
      .map(({ describe }) =>
        describe.attributes.filter((each) => each.name === name).map(({ value }) => value),
      )
      .findLast((values) => values.length > 0);
    return (
      [...new Set(described)]
        .filter((value) => value !== null)
        .sort()
        .join(', ') || null
    );
  };
  return {
    id,
    start: messages[0].at,
    end,
    status: outcome ?? 'OPEN',
    route: [`${handlers[0]}_ONLY`, handlers.join('_TO_')][handlers.length - 1] ?? 'BACK_AND_FORTH',
    transfers: counted.filter(isTransfer).length,
    reopened: messages.some(
      (each, at) => messages[at - 1]?.outcome === 'RESOLVED' && each.outcome !== 'RESOLVED',
    ),
    durationSeconds: outcome === 'RESOLVED' ? (counted.at(-1).at - messages[0].at) / 1000 : null,
    region: last('region') ?? attribute('CUSTOMER', 'region'),
    productCategory: last('productCategory') ?? attribute('PRODUCT', 'category'),
    problemCategory: last('problemCategory') ?? attribute('PROBLEM', 'category'),
    channel: messages.find(({ channel }) => channel)?.channel ?? null,
    agent: last('agent'),
    seller: last('seller'),
    handlers: handlers.join(' '),
    attribute,
  };
}

function valueOf(each, dim, zone) {
  if (LABELS[dim]) return each[LABELS[dim]];
  const local = DateTime.fromMillis(each.start, { zone });
  if (dim === 'WEEK') return local.startOf('week').toISODate();
  const formats = {
    MINUTE: "yyyy-MM-dd'T'HH:mmZZ",
    HOUR: "yyyy-MM-dd'T'HH:'00'ZZ",
    DAY: 'yyyy-MM-dd',
    MONTH: 'yyyy-MM',
  };
  return local.toFormat(formats[dim]);
}

function slowGroup(key, cases, rules, clockMs) {
  const { maxTransfers = 1, assumeResolvedAfterMinutes = Infinity } = rules;
  const edges = rules.durationBinsSeconds ?? [60, 300, 900, 3600, 14400, 86400];
  const having = (status) => cases.filter((each) => each.status === status);
  const assumed = having('OPEN').filter(({ end }) => clockMs - end >= assumeResolvedAfterMinutes * 60_000);
  const resolved = [...having('RESOLVED'), ...assumed];
  const oneTime = resolved.filter(({ reopened, transfers }) => !reopened && transfers <= maxTransfers).length;
  const seconds = resolved
    .map((each) => each.durationSeconds ?? (each.end - each.start) / 1000)
    .sort((a, b) => a - b);
  const totalMs = seconds.reduce((sum, each) => sum + Math.round(each * 1000), 0);
  const percentile = (percent) => seconds.find((_, at) => (at + 1) * 100 >= percent * seconds.length) ?? null;
  return {
    key,
    cases: cases.length,
    resolved: resolved.length,
    assumedResolved: assumed.length,
    abandoned: having('ABANDONED').length,
    open: having('OPEN').length - assumed.length,
    reopened: cases.filter(({ reopened }) => reopened).length,
    oneTime,
    robotToHuman: cases.filter(({ handlers }) => handlers.includes('ROBOT HUMAN')).length,
    humanToRobot: cases.filter(({ handlers }) => handlers.includes('HUMAN ROBOT')).length,
    rate: cases.length ? resolved.length / cases.length : null,
    oneTimeRate: cases.length ? oneTime / cases.length : null,
    duration: {
      meanSeconds: seconds.length ? totalMs / seconds.length / 1000 : null,
      medianSeconds: percentile(50),
      p90Seconds: percentile(90),
      histogram: [0, ...edges].map((fromSeconds, bin) => ({
        fromSeconds,
        toSeconds: edges[bin] ?? null,
        cases: seconds.filter((each) => each >= fromSeconds && each < (edges[bin] ?? Infinity)).length,
      })),
    },
  };
}
