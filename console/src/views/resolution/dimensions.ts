import { words } from '../../format';

export const DIMENSIONS = [
  ...['REGION', 'PRODUCT_CATEGORY', 'PROBLEM_CATEGORY', 'CHANNEL', 'ROUTE', 'AGENT', 'SELLER'],
  ...['MONTH', 'WEEK', 'DAY', 'HOUR', 'MINUTE'],
];

/** Whose attributes a case can be grouped by. The console writes such a dimension as SUBJECT.name. */
export const ATTRIBUTE_SUBJECTS = ['CUSTOMER', 'SELLER', 'PRODUCT', 'PROBLEM', 'AGENT'];

export function attributeOf(dimension: string): { subject: string; name: string } | undefined {
  const subject = ATTRIBUTE_SUBJECTS.find((each) => dimension.startsWith(`${each}.`));
  return subject ? { subject, name: dimension.slice(subject.length + 1) } : undefined;
}

export const isDimension = (text: string) => DIMENSIONS.includes(text) || attributeOf(text) !== undefined;

export function dimensionName(dimension: string): string {
  const attribute = attributeOf(dimension);
  return attribute ? `${words(attribute.subject)}’s ${attribute.name}` : words(dimension);
}

export const valueName = (dimension: string, value: string | null) =>
  value === null ? '(none)' : dimension === 'ROUTE' ? words(value) : value;
