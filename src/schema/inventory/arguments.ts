import { ArgsType, Field, ID } from 'type-graphql';
import type { KnownAt } from '../../engine/log/mark.js';
import type { Granularity } from '../../engine/time/buckets.js';
import {
  AfterArgument,
  AttributeFilterInput,
  EveryArgument,
  FirstArgument,
  KnownAtArgument,
  RangeArgument,
  type RangeInput,
  TimeZoneArgument,
} from '../arguments.js';
import { InstantScalar } from '../scalars.js';

const SkuArgument = () => Field(() => ID, { description: 'The SKU.' });
const SkusArgument = () => Field(() => [ID], { description: 'The SKUs.' });
const AtArgument = () =>
  Field(() => InstantScalar, { nullable: true, description: 'The instant; now if left out.' });
const LocationArgument = () =>
  Field(() => ID, { nullable: true, description: 'Only the stock at this location; all of it if left out.' });

@ArgsType()
export class InventoryArgs {
  @SkuArgument() sku!: string;
  @AtArgument() at?: number;
  @LocationArgument() location?: string;
  @KnownAtArgument() knownAt?: KnownAt;
}

@ArgsType()
export class InventoriesArgs {
  @SkusArgument() skus!: string[];
  @AtArgument() at?: number;
  @LocationArgument() location?: string;
  @KnownAtArgument() knownAt?: KnownAt;
}

@ArgsType()
export class CatalogueArgs {
  @AtArgument() at?: number;
  @LocationArgument() location?: string;

  @Field(() => Boolean, {
    nullable: true,
    description: 'True keeps the SKUs with stock available; false the others.',
  })
  inStock?: boolean;

  @Field(() => [AttributeFilterInput], {
    nullable: true,
    description: "Conditions on a SKU's attributes; all apply.",
  })
  where?: AttributeFilterInput[];

  @FirstArgument() first!: number;
  @AfterArgument() after?: string;
  @KnownAtArgument() knownAt?: KnownAt;
}

@ArgsType()
export class InventoryChangeArgs {
  @SkuArgument() sku!: string;

  @Field(() => InstantScalar, { description: 'The earlier instant.' })
  from!: number;

  @Field(() => InstantScalar, { description: 'The later instant.' })
  to!: number;

  @LocationArgument() location?: string;
  @KnownAtArgument() knownAt?: KnownAt;
}

@ArgsType()
export class InventoryHistoryArgs {
  @SkuArgument() sku!: string;

  @RangeArgument() range!: RangeInput;

  @EveryArgument() every!: Granularity;

  @TimeZoneArgument() timeZone?: string;
  @LocationArgument() location?: string;
  @KnownAtArgument() knownAt?: KnownAt;
}

@ArgsType()
export class ItemArgs {
  @SkuArgument() sku!: string;

  @Field(() => ID, { description: 'The item.' })
  item!: string;

  @AtArgument() at?: number;
  @KnownAtArgument() knownAt?: KnownAt;
}

@ArgsType()
export class InventoryChangedArgs {
  @SkusArgument() skus!: string[];
  @LocationArgument() location?: string;
}
