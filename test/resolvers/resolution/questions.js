export const GROUP = `key cases resolved assumedResolved abandoned open reopened oneTime robotToHuman humanToRobot rate
  oneTimeRate duration { meanSeconds medianSeconds p90Seconds histogram { fromSeconds toSeconds cases } }`;

export const CASE = `id start end status route transfers reopened durationSeconds
  region productCategory problemCategory channel agent seller`;

export const REPORT = `query (
  $range: Range!, $dim: [Dimension!]! = [], $byAttribute: [AttributeDimension!]! = [], $timeZone: TimeZone,
  $where: [DimensionFilter!], $rules: ResolutionRules, $knownAt: Mark
) {
  resolutionRate(
    range: $range, dim: $dim, byAttribute: $byAttribute, timeZone: $timeZone, where: $where, rules: $rules, knownAt: $knownAt
  ) { total { ...figures } groups { ...figures } }
}
fragment figures on ResolutionGroup { ${GROUP} }`;

export const YEAR = { from: '2024-01-01', to: '2025-01-01' };

/** A message. A time such as "09:00" is on 6 May 2024, in UTC. */
export const said = (id, time, handler, more) => ({
  message: { case: id, at: time.includes('T') ? time : `2024-05-06T${time}Z`, handler, ...more },
});

export const described = (subject, key, name, ...values) => ({
  describe: { subject, key, attributes: values.map((value) => ({ name, value })) },
});

export const RESOLVED = { outcome: 'RESOLVED' };

export const report = async (world, variables) =>
  (await world.ask(REPORT, { range: YEAR, ...variables })).resolutionRate;

/** Each group's key followed by its number of cases. */
export const counts = async (world, variables) =>
  (await report(world, variables)).groups.map(({ key, cases }) => [...key, cases]);

export const oneCase = async (world, id, knownAt) =>
  (
    await world.ask(`query ($id: ID!, $knownAt: Mark) { case(id: $id, knownAt: $knownAt) { ${CASE} } }`, {
      id,
      knownAt,
    })
  ).case;
