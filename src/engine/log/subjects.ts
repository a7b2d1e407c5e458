export const DOMAINS = ['INVENTORY', 'SATURATION', 'RESOLUTION', 'GEOFENCE'] as const;
export type Domain = (typeof DOMAINS)[number];

/** What a key can be the key of, and the domain whose scopes govern it. */
export const DOMAIN_OF = {
  SKU: 'INVENTORY',
  SHOPPER: 'SATURATION',
  CASE: 'RESOLUTION',
  LOCATION: 'GEOFENCE',
  SHIPMENT: 'GEOFENCE',
  CUSTOMER: 'RESOLUTION',
  SELLER: 'RESOLUTION',
  PRODUCT: 'RESOLUTION',
  PROBLEM: 'RESOLUTION',
  AGENT: 'RESOLUTION',
} as const satisfies Record<string, Domain>;

export type Subject = keyof typeof DOMAIN_OF;
export const SUBJECTS = Object.keys(DOMAIN_OF) as Subject[];
