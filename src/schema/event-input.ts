import { Field, Float, ID, InputType, Int } from 'type-graphql';
import { declarationOf, KIND_NAMES, type Kind } from '../engine/log/kinds.js';
import type { ValueType } from '../engine/log/values.js';
import { HandlerEnum, OutcomeEnum, SubjectEnum } from './enums.js';
import { InstantScalar, JsonScalar, SafeIntScalar } from './scalars.js';

@InputType({ description: 'One value of an attribute.' })
class AttributeInput {
  @Field(() => String, { description: 'The name.' })
  name!: string;

  @Field(() => String, { nullable: true, description: 'The value. Null removes the name.' })
  value?: string;
}

const GRAPHQL_TYPES = {
  id: ID,
  text: String,
  label: String,
  state: String,
  instant: InstantScalar,
  safeInt: SafeIntScalar,
  int: Int,
  degrees: Float,
  handler: HandlerEnum,
  outcome: OutcomeEnum,
  subject: SubjectEnum,
  attributes: [AttributeInput],
  fence: JsonScalar,
} satisfies Record<ValueType, unknown>;

@InputType('EventInput', { description: 'An event: an id and exactly one of the other fields.' })
export class EventInputType {
  @Field(() => ID, { description: 'Chosen by the sender. Sending the same event again records nothing.' })
  id!: string;
}

for (const kind of KIND_NAMES) {
  const type = inputTypeOf(kind);
  Field(() => type, { nullable: true, description: declarationOf(kind).description })(
    EventInputType.prototype,
    kind,
  );
}

function inputTypeOf(kind: Kind) {
  const { description, fields } = declarationOf(kind);
  class KindInput {}
  for (const [name, field] of Object.entries(fields)) {
    const options = { nullable: !field.required, description: field.description };
    Field(() => GRAPHQL_TYPES[field.type], options)(KindInput.prototype, name);
  }
  InputType(`${kind[0].toUpperCase()}${kind.slice(1)}Input`, { description })(KindInput);
  return KindInput;
}
