import { Field, ID, Int, ObjectType } from 'type-graphql';
import { Attribute, PageInfo } from '../common.js';
import { InstantScalar, SafeIntScalar } from '../scalars.js';

@ObjectType({ description: 'How much is in one state.' })
export class StateQuantity {
  @Field(() => String, { description: 'The state, such as "available" or "damaged".' })
  state!: string;

  @Field(() => SafeIntScalar, { description: 'The quantity, which may be negative.' })
  quantity!: number;
}

@ObjectType({ description: "A SKU's stock at one location." })
export class LocationStock {
  @Field(() => ID, { nullable: true, description: 'The location; null for stock that was given none.' })
  location!: string | null;

  @Field(() => SafeIntScalar, { description: 'The quantity in the state "available".' })
  available!: number;

  @Field(() => [StateQuantity], { description: 'Every state that is not zero, by name.' })
  states!: StateQuantity[];
}

@ObjectType({ description: "A SKU's stock at an instant." })
export class Inventory {
  @Field(() => ID, { description: 'The SKU.' })
  sku!: string;

  @Field(() => InstantScalar, { description: 'The instant. Events at exactly this time count.' })
  at!: number;

  @Field(() => Boolean, { description: 'Whether any event names this SKU, whatever its time.' })
  known!: boolean;

  @Field(() => SafeIntScalar, {
    description: 'The quantity in the state "available", which may be negative.',
  })
  available!: number;

  @Field(() => [StateQuantity], { description: 'Every state that is not zero, by name.' })
  states!: StateQuantity[];

  @Field(() => [LocationStock], { description: 'Every location that holds something, by name, null last.' })
  locations!: LocationStock[];

  @Field(() => [Attribute], { description: "The SKU's attributes, by name." })
  attributes!: Attribute[];
}

@ObjectType({ description: 'A page of the catalogue, in SKU order.' })
export class InventoryPage {
  @Field(() => [Inventory], { description: 'The stock of each SKU.' })
  nodes!: Inventory[];

  @Field(() => PageInfo, { description: 'Where the page ends.' })
  pageInfo!: PageInfo;

  @Field(() => Int, { description: 'How many SKUs pass the filters, on all pages.' })
  totalCount!: number;
}

@ObjectType({ description: 'Where one physical item is.' })
export class Item {
  @Field(() => ID, { description: 'The SKU.' })
  sku!: string;

  @Field(() => ID, { description: 'The item.' })
  item!: string;

  @Field(() => String, { description: 'Its state.' })
  state!: string;

  @Field(() => ID, { nullable: true, description: 'Its location, if it was ever given one.' })
  location!: string | null;

  @Field(() => InstantScalar, { description: 'When it came to be in this state at this location.' })
  since!: number;
}
