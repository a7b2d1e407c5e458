import { checkCoordinates } from '../geofence/coordinates.js';
import { badInput } from '../refusal.js';
import { formatInstant } from '../time/instant.js';
import type { Subject } from './subjects.js';
import type { ValueOf, ValueType } from './values.js';

export interface FieldDeclaration {
  readonly type: ValueType;
  readonly required: boolean;
  readonly description: string;
  /** Set on a field that mentions a key other than the event's own. */
  readonly names?: Subject;
}

export interface KindDeclaration {
  readonly description: string;
  /** Left out where the event says (`describe`) or its target does (`void`). */
  readonly subject?: Subject;
  /** The field that holds the event's key. */
  readonly key?: string;
  /** The field that holds the event's own time. Without one, the last recorded event holds. */
  readonly time?: string;
  readonly fields: Readonly<Record<string, FieldDeclaration>>;
  /** Fills in defaults and checks fields against each other, given the body and the event's time. */
  readonly complete?: (body: never, at: number) => void;
}

const required = <Type extends ValueType>(type: Type, description: string, names?: Subject) =>
  ({ type, description, names, required: true }) as const;
const optional = <Type extends ValueType>(type: Type, description: string, names?: Subject) =>
  ({ type, description, names, required: false }) as const;

export const AVAILABLE = 'available';

const sku = required('id', 'The stock-keeping unit.');
const at = required('instant', 'When it happened.');
const stockLocation = optional('id', 'Where the stock is. No location is a place of its own.');
const shopper = required('id', 'The shopper or courier.');
const shipment = required('id', 'The shipment or trip.');
const latitude = required('degrees', 'Degrees north, from -90 to 90.');
const longitude = required('degrees', 'Degrees east, from -180 to 180.');

/** Every kind of event. The GraphQL input, the importer, the broker and the exporter follow from this. */
export const KINDS = {
  stockMove: {
    description: 'Takes a quantity out of one state and puts it in another.',
    subject: 'SKU',
    key: 'sku',
    time: 'at',
    fields: {
      sku,
      at,
      quantity: required('safeInt', 'How much moves. A negative quantity runs the other way.'),
      from: optional('state', 'The state it leaves. Left out, stock enters from outside.'),
      to: optional(
        'state',
        'The state it enters. Left out, stock leaves; with no `from` either, "available".',
      ),
      location: stockLocation,
    },
    complete(body: { from?: string; to?: string }) {
      if (body.from === undefined) body.to ??= AVAILABLE;
    },
  },
  stockCount: {
    description: 'Sets the quantity of one location and state, whatever came before.',
    subject: 'SKU',
    key: 'sku',
    time: 'at',
    fields: {
      sku,
      at,
      quantity: required('safeInt', 'The quantity counted.'),
      state: optional('state', 'The state counted; "available" if left out.'),
      location: stockLocation,
    },
    complete(body: { state?: string }) {
      body.state ??= AVAILABLE;
    },
  },
  itemMove: {
    description: 'Says where one physical item of a SKU now is.',
    subject: 'SKU',
    key: 'sku',
    time: 'at',
    fields: {
      sku,
      item: required('id', 'The item, such as a serial number.'),
      at,
      state: required('state', 'The state it is now in.'),
      location: optional('id', 'Where it now is. Left out, it keeps its previous location.'),
    },
  },
  order: {
    description: 'The time that a shopper spent on an order. Record it again to end or correct it.',
    subject: 'SHOPPER',
    key: 'shopper',
    time: 'start',
    fields: {
      shopper,
      order: required('id', 'The order.'),
      start: required('instant', 'When work began.'),
      end: optional('instant', 'When work ended; left out while the order is open.'),
      role: optional('label', 'The kind of work, such as "picker" or "driver".'),
    },
    complete: checkEnd,
  },
  shift: {
    description: 'A time when a shopper was available for work.',
    subject: 'SHOPPER',
    key: 'shopper',
    time: 'start',
    fields: {
      shopper,
      start: required('instant', 'When the shift began.'),
      end: required('instant', 'When the shift ended.'),
      role: optional('label', 'The kind of work. Left out, the shift counts for every role.'),
    },
    complete: checkEnd,
  },
  message: {
    description: 'One message of a support case, from any stream.',
    subject: 'CASE',
    key: 'case',
    time: 'at',
    fields: {
      case: required('id', 'The case.'),
      at,
      handler: required('handler', 'Whether a robot or a person was handling the case.'),
      outcome: optional('outcome', 'Set when this message closes the case.'),
      channel: optional('label', 'The channel, such as "chat" or "phone".'),
      text: optional('text', 'What was said.'),
      agent: optional('id', 'The agent.', 'AGENT'),
      customer: optional('id', 'The customer.', 'CUSTOMER'),
      seller: optional('id', 'The seller.', 'SELLER'),
      product: optional('id', 'The product.', 'PRODUCT'),
      problem: optional('id', 'The problem.', 'PROBLEM'),
      region: optional('label', "The region, in place of the customer's attribute `region`."),
      productCategory: optional('label', "The category, in place of the product's attribute `category`."),
      problemCategory: optional('label', "The category, in place of the problem's attribute `category`."),
    },
  },
  location: {
    description: 'The address of a place where shipments stop. The last recorded holds.',
    subject: 'LOCATION',
    key: 'location',
    fields: {
      location: required('id', 'The location.'),
      latitude,
      longitude,
      name: optional('text', 'A name to show.'),
      fence: optional('fence', 'A drawn GeoJSON Polygon or MultiPolygon, used in place of the learned one.'),
    },
    complete: checkPoint,
  },
  stop: {
    description: 'A scheduled stop. The last recorded for a shipment and sequence holds.',
    subject: 'SHIPMENT',
    key: 'shipment',
    fields: {
      shipment,
      location: required('id', 'Where the shipment is to stop.', 'LOCATION'),
      sequence: required('int', "The stop's place in the schedule."),
    },
  },
  ping: {
    description: 'A GPS position of a shipment.',
    subject: 'SHIPMENT',
    key: 'shipment',
    time: 'at',
    fields: { shipment, at, latitude, longitude, vehicle: optional('id', 'The vehicle.') },
    complete: checkPoint,
  },
  describe: {
    description: 'Sets attributes of a key. The latest recorded value applies to all of history.',
    key: 'key',
    fields: {
      subject: required('subject', 'What the key is the key of.'),
      key: required('id', 'The key described.'),
      attributes: required(
        'attributes',
        'A repeated name has several values; a null value removes the name.',
      ),
    },
  },
  void: {
    description: 'Withdraws an event, whichever of the two arrives first.',
    fields: {
      event: required('id', 'The id of the event to withdraw.'),
      reason: optional('text', 'Why it is withdrawn.'),
    },
  },
} as const satisfies Record<string, KindDeclaration>;

export type Kind = keyof typeof KINDS;
export const KIND_NAMES = Object.keys(KINDS) as Kind[];
export const declarationOf = (kind: Kind): KindDeclaration => KINDS[kind];

/** A kind's fields once checked, with instants in milliseconds. */
export type Fields<K extends Kind> = {
  readonly [Name in keyof (typeof KINDS)[K]['fields']]: FieldValue<(typeof KINDS)[K]['fields'][Name]>;
};

/** What is stored of a kind besides its key and its time. */
export type Body<K extends Kind> = Omit<Fields<K>, Named<K, 'key'> | Named<K, 'time'>>;

type Named<K extends Kind, Role extends string> =
  (typeof KINDS)[K] extends Record<Role, infer Name extends string> ? Name : never;

type FieldValue<Field> = Field extends FieldDeclaration
  ? ValueOf<Field['type']> | (Field['required'] extends true ? never : undefined)
  : never;

function checkEnd({ end }: { end?: number }, start: number): void {
  if (end !== undefined && end < start) {
    throw badInput(`end ${formatInstant(end)} is before start ${formatInstant(start)}.`, { field: 'end' });
  }
}

function checkPoint(body: { latitude: number; longitude: number }): void {
  checkCoordinates(body.latitude, body.longitude);
}
