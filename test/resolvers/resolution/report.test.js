import { useWorlds } from '../../support/world.js';
import { counts, described, oneCase, report, REPORT, RESOLVED, said, YEAR } from './questions.js';

const newWorld = useWorlds();

describe.each(['with summaries', 'without summaries'])('%s', (mode) => {
  /** A world whose builder keeps up with every write, or never runs. */
  async function worldWith(...events) {
    const world = await newWorld();
    const record = world.record.bind(world);
    world.record = async (...inputs) => {
      const mark = await record(...inputs);
      if (mode === 'without summaries') return mark;
      await world.build();
      world.ledger.forget();
      return mark;
    };
    await world.record(...events);
    return world;
  }

  test("a person's message that comes a week late changes the route, and leaves the old day empty", async () => {
    const world = await worldWith(said('c', '09:01', 'ROBOT'));
    const before = await world.record(said('c', '09:05', 'ROBOT', RESOLVED));
    const query = { dim: ['DAY', 'MINUTE', 'ROUTE'] };
    const robotOnly = [['2024-05-06', '2024-05-06T09:01+00:00', 'ROBOT_ONLY', 1]];
    expect(await counts(world, query)).toEqual(robotOnly);

    await world.record(said('c', '09:00', 'HUMAN'));
    expect(await counts(world, query)).toEqual([
      ['2024-05-06', '2024-05-06T09:00+00:00', 'HUMAN_TO_ROBOT', 1],
    ]);

    await world.record(said('c', '2024-05-05T23:59Z', 'ROBOT'));
    expect(await counts(world, query)).toEqual([
      ['2024-05-05', '2024-05-05T23:59+00:00', 'BACK_AND_FORTH', 1],
    ]);
    expect(await report(world, { range: { from: '2024-05-06', to: '2024-05-07' } })).toMatchObject({
      total: {
        cases: 0,
        rate: null,
        oneTimeRate: null,
        duration: { meanSeconds: null, medianSeconds: null },
      },
      groups: [],
    });
    expect(await counts(world, { ...query, knownAt: before })).toEqual(robotOnly);
  });

  test("statuses add up to cases, and a hang-up is never a robot's success", async () => {
    const world = await worldWith(
      said('solved', '09:00', 'ROBOT', RESOLVED),
      said('hung up', '09:00', 'ROBOT'),
      said('hung up', '09:01', 'ROBOT', { outcome: 'ABANDONED' }),
      said('silent', '09:00', 'ROBOT'),
      said('silent', '09:10', 'ROBOT'),
    );
    expect((await report(world)).total).toMatchObject({
      cases: 3,
      resolved: 1,
      abandoned: 1,
      open: 1,
      oneTime: 1,
    });
    expect((await report(world, { rules: { assumeResolvedAfterMinutes: 30 } })).total).toMatchObject({
      resolved: 2,
      assumedResolved: 1,
      abandoned: 1,
      open: 0,
      duration: { meanSeconds: 300 },
    });
  });

  test('an automatic "closed" notice is no transfer, and adds nothing to the duration', async () => {
    const world = await worldWith(
      said('c', '09:00', 'HUMAN', { channel: 'phone' }),
      said('c', '09:02', 'HUMAN', RESOLVED),
      said('c', '12:00', 'ROBOT', { ...RESOLVED, channel: 'email' }),
    );
    expect(await oneCase(world, 'c')).toMatchObject({
      route: 'HUMAN_ONLY',
      transfers: 0,
      end: '2024-05-06T12:00:00.000Z',
    });
    const { total } = await report(world, { rules: { maxTransfers: 0 } });
    expect(total).toMatchObject({
      oneTime: 1,
      humanToRobot: 0,
      reopened: 0,
      duration: { medianSeconds: 120 },
    });
  });

  test("the total's rate comes from counts, not from the groups' rates", async () => {
    const world = await worldWith(
      said('n', '09:00', 'ROBOT', { ...RESOLVED, region: 'north' }),
      ...['s1', 's2', 's3'].map((id) => said(id, '09:00', 'ROBOT', { region: 'south' })),
    );
    const { total, groups } = await report(world, { dim: ['REGION'] });
    expect([total.rate, ...groups.map(({ rate }) => rate)]).toEqual([0.25, 1, 0]);
  });

  test('percentiles are by nearest rank, and a bin includes its lower edge', async () => {
    const minutes = ['00', '01', '05', '06'];
    const world = await worldWith(
      ...minutes.flatMap((m) => [said(m, '09:00', 'ROBOT'), said(m, `09:${m}`, 'ROBOT', RESOLVED)]),
    );
    expect((await report(world, { rules: { durationBinsSeconds: [0, 60, 300] } })).total.duration).toEqual({
      meanSeconds: 180,
      medianSeconds: 60,
      p90Seconds: 360,
      histogram: [
        { fromSeconds: 0, toSeconds: 60, cases: 1 },
        { fromSeconds: 60, toSeconds: 300, cases: 1 },
        { fromSeconds: 300, toSeconds: null, cases: 2 },
      ],
    });
  });

  test('a new description re-pivots old cases, until it is voided', async () => {
    const world = await worldWith(
      said('c1', '09:00', 'ROBOT', { product: 'p' }),
      said('c2', '09:00', 'ROBOT', { product: 'p', productCategory: 'own' }),
      said('c3', '09:00', 'ROBOT'),
    );
    const categories = async (knownAt) =>
      (await counts(world, { dim: ['PRODUCT_CATEGORY'], knownAt })).map(([key]) => key);
    expect(await categories()).toEqual(['own', null]);
    const asShoes = await world.record(described('PRODUCT', 'p', 'category', 'shoes'));
    await world.record({ id: 'again', ...described('PRODUCT', 'p', 'category', 'sale', 'boots') });
    expect(await categories()).toEqual(['boots, sale', 'own', null]);
    expect(await categories(asShoes)).toEqual(['own', 'shoes', null]);
    expect(await counts(world, { byAttribute: [{ subject: 'PRODUCT', name: 'category' }] })).toEqual([
      ['boots, sale', 2],
      [null, 1],
    ]);
    await world.record({ void: { event: 'again' } });
    expect(await categories()).toEqual(['own', 'shoes', null]);
    expect(await oneCase(world, 'c1')).toMatchObject({ productCategory: 'shoes' });
  });

  test('a void withdraws a message whichever arrives first, and a case with none left is gone', async () => {
    const world = await worldWith(
      { void: { event: 'closing' } },
      { id: 'opening', ...said('c', '09:00', 'ROBOT') },
    );
    const mark = await world.record({ id: 'closing', ...said('c', '09:01', 'ROBOT', RESOLVED) });
    await world.record({ void: { event: 'opening' } });
    expect([(await report(world)).total.cases, await oneCase(world, 'c')]).toEqual([0, null]);
    expect((await report(world, { knownAt: mark })).total).toMatchObject({ cases: 1, open: 1 });
    expect(await oneCase(world, 'c', mark)).toMatchObject({ status: 'OPEN' });
  });

  test.each([
    ['Europe/Rome', '2024-03-31', '2024-03-30T23:00Z', 23],
    ['Europe/Rome', '2024-10-27', '2024-10-26T22:00Z', 25],
    ['Australia/Lord_Howe', '2024-10-06', '2024-10-05T13:30Z', 23.5],
    ['America/Santiago', '2024-09-08', '2024-09-08T04:00Z', 23],
    ['Asia/Kathmandu', '2024-05-06', '2024-05-05T18:15Z', 24],
  ])('in %s, %s starts at %s and has %d hours', async (timeZone, date, start, hours) => {
    const instants = [-1, 0, hours * 3_600_000 - 1, hours * 3_600_000].map(
      (ms) => new Date(Date.parse(start) + ms),
    );
    const world = await worldWith(...instants.map((at, nth) => said(`c${nth}`, at.toISOString(), 'ROBOT')));
    expect(await counts(world, { dim: ['DAY'], timeZone })).toEqual([
      [expect.any(String), 1],
      [date, 2],
      [expect.any(String), 1],
    ]);
  });

  test('the hour that comes twice is two groups, in time order', async () => {
    const world = await worldWith(
      said('a', '2024-10-27T00:30Z', 'ROBOT'),
      said('b', '2024-10-27T01:30Z', 'ROBOT'),
    );
    expect(await counts(world, { dim: ['HOUR'], timeZone: 'Europe/Rome' })).toEqual([
      ['2024-10-27T02:00+02:00', 1],
      ['2024-10-27T02:00+01:00', 1],
    ]);
  });
});

test("silence is judged by the mark's clock", async () => {
  const world = await newWorld();
  const at = new Date(Date.now() + 500);
  const knownAt = await world.record(said('c', at.toISOString(), 'ROBOT'));
  const { recordedAt } = (await world.ask('{ events { nodes { recordedAt } } }')).events.nodes[0];
  await new Promise((resolve) => setTimeout(resolve, at - Date.now() + 5));
  const query = { range: { from: '2024-01-01', to: '9999-01-01' }, rules: { assumeResolvedAfterMinutes: 0 } };
  expect((await report(world, query)).total.assumedResolved).toBe(1);
  expect((await report(world, { ...query, knownAt })).total.assumedResolved).toBe(
    Number(new Date(recordedAt) >= at),
  );
});

test.each([
  [
    { byAttribute: { subject: 'SKU', name: 'colour' } },
    'byAttribute: a case has no SKU; give one of CUSTOMER, SELLER, PRODUCT, PROBLEM, AGENT.',
  ],
  [
    { where: { dim: 'ROUTE', in: 'robot' } },
    'where: "robot" is not a ROUTE; give one of ROBOT_ONLY, HUMAN_ONLY, ROBOT_TO_HUMAN, HUMAN_TO_ROBOT, BACK_AND_FORTH.',
  ],
  [
    { where: { dim: 'HOUR', notIn: '14' } },
    'where: "14" is not a key of HOUR; write it like "2026-03-23T14:00+00:00".',
  ],
  [{ rules: { maxTransfers: -1 } }, 'rules.maxTransfers: -1 is negative; give 0 or more.'],
  [
    { rules: { assumeResolvedAfterMinutes: -5 } },
    'rules.assumeResolvedAfterMinutes: -5 is negative; give 0 or more.',
  ],
  [
    { rules: { durationBinsSeconds: [60, 60] } },
    'rules.durationBinsSeconds: [60,60] does not rise from 0 or more; give edges such as [60, 300, 900].',
  ],
])('refuses %j', async (variables, message) => {
  expect(await (await newWorld()).refusal(REPORT, { range: YEAR, ...variables })).toBe(
    `BAD_USER_INPUT: ${message}`,
  );
});

test('refuses too many groups, bins or dimensions', async () => {
  const world = await newWorld({ limits: { buckets: 13 } });
  await world.record(
    Array.from({ length: 14 }, (_, nth) =>
      said(`c${nth}`, `09:${10 + nth}`, 'ROBOT', { agent: `a${nth % 2}` }),
    ),
  );
  expect(await world.refusal(REPORT, { range: YEAR, dim: 'MINUTE' })).toBe(
    'LIMIT_EXCEEDED: dim and byAttribute make more than 13 groups; the limit is 13.',
  );
  expect(await world.refusal(REPORT, { range: YEAR, dim: 'AGENT' })).toBe(
    'LIMIT_EXCEEDED: the histograms have 14 bins in all; the limit is 13.',
  );
  expect(await world.refusal(REPORT, { range: YEAR, dim: Array(33).fill('DAY') })).toBe(
    'LIMIT_EXCEEDED: dim and byAttribute: 33 entries are given; the limit is 32.',
  );
});

test('aliases share one limit on groups', async () => {
  const world = await newWorld({ limits: { buckets: 3 } });
  await world.record(['a', 'b'].map((agent) => said(agent, '09:00', 'ROBOT', { agent })));
  const reports = (...names) =>
    `query ($range: Range!) { ${names.map((name) => `${name}: resolutionRate(dim: AGENT, range: $range) { groups { key } }`)} }`;
  expect((await world.ask(reports('one'), { range: YEAR })).one.groups).toHaveLength(2);
  expect(await world.refusal(reports('one', 'two', 'three'), { range: YEAR })).toBe(
    "LIMIT_EXCEEDED: The request's reports have 4 groups or more; the limit is 3.",
  );
});
