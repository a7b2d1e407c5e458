import { ArgsType, Field, ID, Int, ObjectType } from 'type-graphql';
import { SCOPES, type Scope } from '../engine/log/scopes.js';
import { enumOf } from './enums.js';
import { InstantScalar } from './scalars.js';

const ScopeEnum = enumOf('Scope', 'Something that an API key may do. ADMIN implies all the others.', SCOPES);

@ObjectType({ description: 'A right to use one organisation. Its secret is not kept.' })
export class ApiKey {
  @Field(() => ID, { description: 'What revokeApiKey takes. It is not the secret.' })
  id!: string;

  @Field(() => String, { description: 'What the key is for.' })
  name!: string;

  @Field(() => [ScopeEnum], { description: 'What it may do.' })
  scopes!: readonly Scope[];

  @Field(() => Int, { nullable: true, description: 'Its budget across all servers; null if it has none.' })
  costPerMinute!: number | null;

  @Field(() => InstantScalar, { description: 'When it was made.' })
  createdAt!: number;

  @Field(() => InstantScalar, { nullable: true, description: 'When it stops working; null for never.' })
  expiresAt!: number | null;

  @Field(() => InstantScalar, { nullable: true, description: 'When it was revoked, if it was.' })
  revokedAt!: number | null;

  @Field(() => InstantScalar, { nullable: true, description: 'When it was last used, to within 10 seconds.' })
  lastUsedAt!: number | null;
}

@ObjectType({ description: 'A key that has just been made.' })
export class NewApiKey {
  @Field(() => ApiKey, { description: 'The key.' })
  key!: ApiKey;

  @Field(() => String, {
    description: 'What to send as `Authorization: Bearer <secret>`. Shown only this once.',
  })
  secret!: string;
}

@ArgsType()
export class CreateApiKeyArgs {
  @Field(() => String, { description: 'What the key is for.' })
  name!: string;

  @Field(() => [ScopeEnum], { description: 'What it may do; at least one.' })
  scopes!: Scope[];

  @Field(() => Int, {
    nullable: true,
    description: 'Its budget. If left out, an admin key has none and any other gets the default.',
  })
  costPerMinute?: number;

  @Field(() => InstantScalar, { nullable: true, description: 'When it stops working; never if left out.' })
  expiresAt?: number;
}

@ArgsType()
export class RevokeApiKeyArgs {
  @Field(() => ID, { description: "The key's id." })
  id!: string;
}
