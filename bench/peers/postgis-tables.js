// The PostGIS peer's tables, filled from the log. They hold in advance all that a team could work out on
// arrival: each ping's neighbours in time, and for each location its slow pings, already in metres.
import { Directory } from '../../dist/engine/geofence/directory.js';
import { geofenceRows } from '../../dist/loaders/geofence/rows.js';
import { Ledgers } from '../../dist/loaders/ledger.js';
import { PERIOD, SPLIT_MS } from '../data/trucks.js';

const LONGLAT = '+proj=longlat +R=6371008.8';

const point = (row) => `ST_Point((${row} ->> 'longitude')::float8, (${row} ->> 'latitude')::float8, 4326)`;
const kmh = (offset) =>
  `coalesce(ST_DistanceSphere(geom, ${offset}(geom) OVER track) * 3600 / abs(at_ms - ${offset}(at_ms) OVER track), 0)`;

export async function fillWithPostgis(data, world) {
  await data.record(world.events());
  await data.build();
  await data.sql(`
    CREATE EXTENSION postgis;
    CREATE TABLE sites (location text PRIMARY KEY, address geometry, radius float8, plane text);
    CREATE TABLE zones (location text, early boolean, geom geometry, geojson json, PRIMARY KEY (location, early));`);
  const directory = new Directory(new Map(world.yards.map((yard) => [yard.location, yard])));
  await data.database.query(
    `INSERT INTO sites SELECT site ->> 'location', ${point("site -> 'address'")}, (site ->> 'radiusMeters')::float8,
       format('+proj=ortho +R=6371008.8 +lat_0=%s +lon_0=%s', site #>> '{address,latitude}', site #>> '{address,longitude}')
     FROM json_array_elements($1) site`,
    [JSON.stringify(world.yards.map(({ location }) => directory.siteOf(location, 1000)))],
  );
  await copyFences(data);
  await data.sql(`
    CREATE INDEX ON zones USING gist (geom) WHERE NOT early;
    CREATE TABLE stops AS
      SELECT key AS shipment, (body ->> 'sequence')::int AS sequence, body ->> 'location' AS location
      FROM events WHERE kind = 'stop' ORDER BY 1, 2;
    ALTER TABLE stops ADD PRIMARY KEY (shipment, sequence);
    CREATE TABLE pings AS
      SELECT *, lag(at_ms) OVER track AS previous_ms, lead(at_ms) OVER track AS next_ms,
             greatest(${kmh('lag')}, ${kmh('lead')}) AS kmh
      FROM (SELECT key AS shipment, at_ms, ${point('body')} AS geom FROM events WHERE kind = 'ping') raw
      WINDOW track AS (PARTITION BY shipment ORDER BY at_ms);
    CREATE INDEX ON pings (shipment, at_ms);
    CREATE TABLE trips AS SELECT shipment, min(at_ms) AS first_ms FROM pings GROUP BY shipment ORDER BY shipment;
    CREATE INDEX ON trips (first_ms);
    CREATE TABLE slow_pings AS
      SELECT location, shipment, ST_Transform(geom, '${LONGLAT}', plane) AS geom FROM (
        SELECT location, shipment, geom, plane FROM sites JOIN stops USING (location) JOIN pings USING (shipment)
        WHERE kmh <= 5 AND geom && ST_Expand(address, 0.02) AND ST_DistanceSphere(geom, address) <= radius
        ORDER BY location, shipment, at_ms OFFSET 0
      ) near;
    CREATE INDEX ON slow_pings (location);`);
}

/** Where the peer only uses fences, it is given Tidemark's, so that the two answers can be the same. */
async function copyFences({ database, org }) {
  const view = (await new Ledgers(database).of(org).pin()).scanning();
  for (const atMs of [SPLIT_MS - 1, 2 * PERIOD.end]) {
    for await (const rows of geofenceRows(view, atMs)) {
      await database.query(
        `INSERT INTO zones SELECT location, $2, ST_GeomFromGeoJSON(geometry), geometry
         FROM json_to_recordset($1) AS given (location text, geometry json)`,
        [JSON.stringify(rows), atMs < SPLIT_MS],
      );
    }
  }
}
