import fc from 'fast-check';
import { LOCATION } from '../../../src/engine/geofence/location.js';
import { SHIPMENT } from '../../../src/engine/geofence/shipment.js';
import { isOutOfOrder, replayStops } from '../../../src/engine/geofence/visits.js';
import { slowVisits } from './slow-twin.js';
import { factsOf, MILAN, MINUTE, shipmentOf } from './worlds.js';

/** Location "1" is wherever the latitude is 1, and so on. */
const replay = (stops, pings, minDwellSeconds = 120) => {
  const shipment = shipmentOf({ stops, pings });
  const regionOf = (location) => ({ contains: (latitude) => latitude === Number(location) });
  return replayStops(shipment, shipment.stops, regionOf, minDwellSeconds);
};

/** One ping a minute, each at the location that its character names. */
const track = (text) =>
  [...text].map((place, minute) => ({ at: minute * MINUTE, latitude: Number(place), longitude: 0 }));
const minutes = (stops) =>
  stops.map(({ visit }) => visit && [visit.arrivedAt / MINUTE, visit.departedAt / MINUTE]);

test('stops take the visits that the slow twin finds, whatever the order in which pings arrive', () => {
  const pings = fc.array(
    fc.record({
      at: fc.nat(60).map((step) => step * 60_000),
      latitude: fc.nat(2),
      longitude: fc.constant(0),
    }),
    { maxLength: 60, size: 'max' },
  );
  const check = (given, dwell) => {
    const inTime = given
      .toSorted((a, b) => a.at - b.at)
      .map(({ at, latitude }) => ({ at, inside: latitude === 1 }));
    const expected = slowVisits(inTime, dwell);
    expect(replay(['1', '1', '1'], given, dwell).map(({ visit }) => visit)).toEqual(
      [0, 1, 2].map((turn) => expected[turn] ?? null),
    );
  };
  fc.assert(fc.property(pings, fc.constantFrom(1, 120, 600), check), { seed: 7, numRuns: 300 });
});

test('passing through is no visit, and two minutes is one', () => {
  expect(minutes(replay(['1', '2'], track('0110222')))).toEqual([null, [4, 6]]);
});

test('a visit ends only when the pings outside span five minutes', () => {
  expect(minutes(replay(['1', '1'], track('11100000111')))).toEqual([[0, 10], null]);
  expect(minutes(replay(['1', '1'], track('111000000111')))).toEqual([
    [0, 2],
    [9, 11],
  ]);
});

test('a shipment is out of order only when visited stops run against their sequence', () => {
  expect(isOutOfOrder(replay(['1', '3', '2'], track('111222')))).toBe(false);
  expect(isOutOfOrder(replay(['2', '3', '1'], track('111222')))).toBe(true);
  expect(isOutOfOrder(replay(['1', '1.0'], track('111')))).toBe(false);
});

test('a snapshot of a shipment plus later events equals a replay, byte for byte', () => {
  const ping = fc
    .record({ at: fc.nat(5), latitude: fc.nat(90), longitude: fc.nat(90) })
    .map((one) => factsOf({ stops: [], pings: [one] })[0]);
  const stop = fc
    .record({ sequence: fc.nat(3), location: fc.constantFrom('a', 'b') })
    .map((body) => ({ kind: 'stop', at: null, body }));
  const facts = fc.array(fc.oneof(ping, stop));
  const { apply, empty, codec } = SHIPMENT;
  const check = (early, late) => {
    const resumed = apply(codec.decode(codec.encode(apply(empty, early))), late);
    expect([...codec.encode(resumed)]).toEqual([...codec.encode(apply(empty, [...early, ...late]))]);
  };
  fc.assert(fc.property(facts, facts, check), { seed: 8 });
});

test('a new address keeps the drawn fence', () => {
  const fence = { type: 'Polygon', coordinates: [] };
  const facts = [{ body: { latitude: 1, longitude: 1, name: 'Old', fence } }, { body: MILAN }];
  expect(LOCATION.apply(LOCATION.empty, facts)).toEqual({ address: MILAN, drawn: fence });
});
