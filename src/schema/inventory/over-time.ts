import { Field, Float, ObjectType } from 'type-graphql';
import { IntervalType } from '../common.js';
import { InstantScalar, SafeIntScalar } from '../scalars.js';
import { Inventory, StateQuantity } from './stock.js';

@ObjectType({ description: 'The total moved from one state to another.' })
export class StockFlow {
  @Field(() => String, { nullable: true, description: 'The state that it left; null is outside the stock.' })
  from!: string | null;

  @Field(() => String, {
    nullable: true,
    description: 'The state that it entered; null is outside the stock.',
  })
  to!: string | null;

  @Field(() => SafeIntScalar, { description: 'The total, always above zero.' })
  quantity!: number;
}

@ObjectType({ description: "How a SKU's stock changed between two instants." })
export class InventoryChange {
  @Field(() => Inventory, { description: 'The stock at `from`.' })
  before!: Inventory;

  @Field(() => Inventory, { description: 'The stock at `to`.' })
  after!: Inventory;

  @Field(() => SafeIntScalar, { description: 'The change in available stock.' })
  available!: number;

  @Field(() => [StateQuantity], { description: 'The change in each state that changed, by name.' })
  states!: StateQuantity[];

  @Field(() => [StockFlow], { description: 'The moves after `from` and up to `to`. Counts are not moves.' })
  flows!: StockFlow[];
}

@ObjectType({ description: 'Available stock during one bucket of time.' })
export class StockBucket {
  @Field(() => InstantScalar, { description: 'The first instant of the bucket.' })
  start!: number;

  @Field(() => InstantScalar, { description: 'The first instant after the bucket.' })
  end!: number;

  @Field(() => SafeIntScalar, { description: 'The value at `start`.' })
  open!: number;

  @Field(() => SafeIntScalar, { description: 'The value at the last millisecond.' })
  close!: number;

  @Field(() => SafeIntScalar, { description: 'The lowest value at any instant.' })
  min!: number;

  @Field(() => SafeIntScalar, { description: 'The highest value at any instant, however brief.' })
  max!: number;
}

@ObjectType({ description: "A SKU's available stock over a range." })
export class InventoryHistory {
  @Field(() => [StockBucket], { description: 'Every bucket of the range, in time order.' })
  buckets!: StockBucket[];

  @Field(() => [IntervalType], {
    description: 'Each unbroken stretch with available stock at or below zero.',
  })
  stockOuts!: IntervalType[];

  @Field(() => Float, {
    description: 'The fraction of the range that is in no stock-out; 0 for an empty range.',
  })
  inStockShare!: number;
}
