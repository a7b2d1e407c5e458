import { text } from 'node:stream/consumers';
import { InvalidArgumentError } from 'commander';
import { organisationCommand, withOrganisation, type OrganisationFlags } from '../options.js';
import { limitsOf, withLimitFlags, type LimitFlags } from '../server-flags.js';

interface Flags extends OrganisationFlags, LimitFlags {
  variables?: Record<string, unknown>;
  operationName?: string;
}

export const command = withLimitFlags(
  organisationCommand(
    'query',
    'Answer a GraphQL query or mutation, with no server; exit 1 if the response has errors',
    `tidemark query '{ inventory(sku: "tea") { available } }'`,
    `tidemark query - --variables '{"sku": "tea"}' < stock.graphql`,
  )
    .argument('<graphql>', 'the operation, or - for standard input')
    .option('--variables <json>', 'its variables, as a JSON object', jsonObject)
    .option('--operation-name <name>', 'which to run, if there are several'),
).action(async (graphql: string, flags: Flags) => {
  const loading = import('../../server/answer-once.js');
  const query = graphql === '-' ? await text(process.stdin) : graphql;
  const { variables, operationName } = flags;
  const answer = await withOrganisation(flags, async (database, org) =>
    (await loading).answerOnce(database, org, { query, variables, operationName, limits: limitsOf(flags) }),
  );
  console.log(JSON.stringify(answer, undefined, process.stdout.isTTY ? 2 : undefined));
  if (answer.errors) process.exitCode = 1;
});

function jsonObject(json: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw new InvalidArgumentError(`${(error as Error).message}.`);
  }
  if (typeof value === 'object' && value !== null && !Array.isArray(value))
    return value as Record<string, unknown>;
  throw new InvalidArgumentError('Give a JSON object, such as {"sku": "tea"}.');
}
