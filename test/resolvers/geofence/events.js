import { eventsOfTrip } from '../../../src/demo/trucks/world.js';
import { place, stay } from '../../engine/geofence/worlds.js';

/** Where trucks really stop for "depot", whose address is 300 m to the west. */
export const YARD = place(300, 0);

export const address = (location, point, more) => ({ location: { location, ...point, ...more } });

/** A shipment's events, with ids such as "s1/stop/1" and "s1/0". */
export const trip = (shipment, stops, pings) => [...eventsOfTrip({ shipment, stops, pings })];

/** The address of "depot", and shipments s1, s2... that each stay ten minutes in its yard, an hour apart. */
export const depot = (shipments = 3) => [
  { id: 'depot', ...address('depot', place(0, 0), { name: 'Depot' }) },
  ...Array.from({ length: shipments }, (_, index) =>
    trip(`s${index + 1}`, ['depot'], stay(YARD, 60 * index)),
  ).flat(),
];

export const square = ({ latitude, longitude }, degrees = 0.001) => ({
  type: 'Polygon',
  coordinates: [
    [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
      [-1, -1],
    ].map(([x, y]) => [longitude + x * degrees, latitude + y * degrees]),
  ],
});

export const minute = (count) => new Date(count * 60_000).toISOString();
