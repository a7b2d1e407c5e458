import { badInput, shown } from '../../refusal.js';
import { GRANULARITIES, timeKey, type Granularity } from '../../time/buckets.js';
import { FALLBACKS, MENTIONS, ROUTES, type AttributeName, type Label } from '../case.js';

const LABEL_OF = {
  REGION: 'region',
  PRODUCT_CATEGORY: 'productCategory',
  PROBLEM_CATEGORY: 'problemCategory',
  CHANNEL: 'channel',
  AGENT: 'agent',
  SELLER: 'seller',
} as const satisfies Record<string, Label>;

export type Dimension = Granularity | keyof typeof LABEL_OF | 'ROUTE';
export const DIMENSIONS = [...GRANULARITIES, ...Object.keys(LABEL_OF), 'ROUTE'] as Dimension[];

/** A way to give each case one value. The `name` is the same exactly when the values are. */
export interface Axis {
  readonly name: string;
  readonly time?: { readonly every: Granularity; readonly zone: string };
  readonly label?: Label;
  /** With a label, the attribute that stands in for it. An axis with none of the three is the route. */
  readonly attribute?: AttributeName;
}

export interface DimensionFilter {
  readonly dim: Dimension;
  readonly in?: readonly (string | null)[] | null;
  readonly notIn?: readonly (string | null)[] | null;
}

export interface Filter {
  readonly name: string;
  readonly axis: Axis;
  passes(value: string | null): boolean;
}

export function dimensionAxis(dim: Dimension, zone: string): Axis {
  if (dim === 'ROUTE') return { name: dim };
  if (dim in LABEL_OF) return labelAxis(LABEL_OF[dim as keyof typeof LABEL_OF]);
  return { name: `${dim} ${zone}`, time: { every: dim as Granularity, zone } };
}

export const labelAxis = (label: Label): Axis => ({
  name: label,
  label,
  attribute: (FALLBACKS as Partial<Record<Label, AttributeName>>)[label],
});

export function attributeAxis({ subject, name }: { subject: string; name: string }): Axis {
  if (!(subject in MENTIONS)) {
    const subjects = Object.keys(MENTIONS).join(', ');
    throw badInput(`byAttribute: a case has no ${subject}; give one of ${subjects}.`);
  }
  return { name: `${subject}.${name}`, attribute: { subject, name } as AttributeName };
}

/** Refuses a value that no case could have, which would otherwise pass for an empty answer. */
export function filterOf({ dim, in: wanted, notIn: unwanted }: DimensionFilter, zone: string): Filter {
  const axis = dimensionAxis(dim, zone);
  for (const value of [...(wanted ?? []), ...(unwanted ?? [])])
    if (value !== null) checkValue(axis, dim, value);
  const [allowed, refused] = [wanted && new Set(wanted), new Set(unwanted)];
  return {
    name: JSON.stringify([axis.name, wanted, unwanted]),
    axis,
    passes: (value) => (!allowed || allowed.has(value)) && !refused.has(value),
  };
}

function checkValue({ time }: Axis, dim: Dimension, value: string): void {
  if (dim === 'ROUTE' && !(ROUTES as readonly string[]).includes(value)) {
    throw badInput(`where: ${shown(value)} is not a ROUTE; give one of ${ROUTES.join(', ')}.`);
  }
  if (!time) return;
  const example = timeKey(Date.UTC(2026, 2, 23, 14, 5), time.every, time.zone);
  const shape = (key: string) => key.replace(/\d/g, '0').replace('+', '-');
  if (shape(value) !== shape(example)) {
    throw badInput(`where: ${shown(value)} is not a key of ${dim}; write it like "${example}".`);
  }
}
