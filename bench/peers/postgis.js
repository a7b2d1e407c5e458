// Geofences as a team would build them on PostGIS. It is spared the search for a location's pings, their
// speeds, the order of stops, and keeping stored fences fresh.
import { instant } from './instant.js';

export const schema = `
  scalar Instant
  scalar JSON
  input Range { from: Instant!, to: Instant! }
  type Geofence { location: ID!, geometry: JSON }
  type Stop { sequence: Int!, location: ID!, arrivedAt: Instant, departedAt: Instant }
  type Shipment { outOfOrder: Boolean!, stops: [Stop!]! }
  type FenceScore { visitedStops: Int!, outOfOrderShipments: Int! }
  type GeofenceEvaluation { stops: Int!, learned: FenceScore!, circles: [FenceScore!]! }
  type Query {
    geofence(location: ID!): Geofence!
    geofencesAt(latitude: Float!, longitude: Float!): [Geofence!]!
    shipment(id: ID!): Shipment
    geofenceEvaluation(range: Range!): GeofenceEvaluation!
  }`;

/** Learns the fence of each location in $1 with an eps of $2. The fence is left in metres about the address. */
export const LEARN = `SELECT location, learned.* FROM unnest($1::text[]) wanted (location), LATERAL (
  WITH clusters AS MATERIALIZED (
    SELECT label, count(*) AS pings, count(DISTINCT shipment COLLATE "C") AS shipments,
           ST_Point(avg(ST_X(geom)), avg(ST_Y(geom))) AS center, ST_ConvexHull(ST_Collect(geom)) AS hull
    FROM (
      SELECT shipment, geom, ST_ClusterDBSCAN(geom, $2::float8, 5) OVER () AS label
      FROM slow_pings WHERE location = wanted.location
    ) labelled GROUP BY label
  ), usable AS (
    SELECT *, max(shipments) OVER () AS most FROM clusters WHERE label IS NOT NULL AND shipments >= 3
  ), yard AS (
    SELECT center FROM usable WHERE 3 * shipments >= 2 * most ORDER BY center <-> ST_Point(0, 0) LIMIT 1
  )
  SELECT ST_AsGeoJSON(fence) AS geometry, ST_Area(fence) AS "areaSquareMeters",
         (SELECT sum(pings)::int FROM clusters) AS pings,
         coalesce((SELECT pings FROM clusters WHERE label IS NULL), 0) AS noise
  FROM (
    SELECT ST_Buffer(ST_ConvexHull(ST_Collect(hull)), 50) AS fence
    FROM usable, yard WHERE ST_DWithin(usable.center, yard.center, 200) OFFSET 0
  ) grown
) learned`;

const IN_CIRCLE = 'pings.geom && ST_Expand(address, 0.007) AND ST_DistanceSphere(pings.geom, address) <= 500';
const IN_FENCE = `CASE WHEN zones.geom IS NULL THEN ${IN_CIRCLE}
  ELSE zones.geom && pings.geom AND ST_Intersects(zones.geom, pings.geom) END`;

/** Each stop of some shipments with its first visit, and whether that came before an earlier stop's. */
const visits = (shipments, inside, early) => `
  SELECT shipment, sequence, location, visit.*, "arrivedAt" < max("arrivedAt") OVER (PARTITION BY shipment ORDER BY sequence) AS early
  FROM ${shipments} JOIN sites USING (location)
  JOIN (SELECT location, geom FROM zones WHERE early = ${early}) zones USING (location)
  LEFT JOIN LATERAL (
    SELECT min(at_ms) AS "arrivedAt", max(at_ms) AS "departedAt" FROM (
      SELECT at_ms, count(*) FILTER (WHERE returns) OVER (ORDER BY at_ms) AS run FROM (
        SELECT at_ms, previous_ms - lag(next_ms) OVER (ORDER BY at_ms) >= 300000 AS returns
        FROM pings WHERE pings.shipment = stops.shipment AND ${inside}
      ) inside
    ) runs GROUP BY run HAVING max(at_ms) - min(at_ms) >= 120000 ORDER BY run LIMIT 1
  ) visit ON true`;

const STARTING =
  '(SELECT * FROM trips WHERE first_ms >= $1 AND first_ms < $2) trips JOIN stops USING (shipment)';
const SHIPMENT = visits('(SELECT * FROM stops WHERE shipment = $1) stops', IN_FENCE, false);
const score = (inside) => `SELECT count(*) AS stops, count("arrivedAt") AS "visitedStops",
  count(DISTINCT shipment) FILTER (WHERE early) AS "outOfOrderShipments" FROM (${visits(STARTING, inside, true)}) visits`;
const [LEARNED, CIRCLES] = [score(IN_FENCE), score(IN_CIRCLE)];
const STORED = 'SELECT geojson AS geometry FROM zones WHERE location = $1 AND NOT early';
const AROUND = `SELECT location FROM zones WHERE NOT early AND ST_Intersects(geom, ST_Point($1, $2, 4326))
  ORDER BY location COLLATE "C"`;

export const VISITS = visits(STARTING, IN_FENCE, false);

export const resolvers = ({ sql }) => ({
  Instant: instant('Instant'),
  Query: {
    geofence: async (_, { location }) => (await sql(STORED, [location]))[0],
    geofencesAt: (_, { latitude, longitude }) => sql(AROUND, [longitude, latitude]),
    async shipment(_, { id }) {
      const stops = await sql(SHIPMENT, [id]);
      return { stops, outOfOrder: stops.some(({ early }) => early) };
    },
    async geofenceEvaluation(_, { range: { from, to } }) {
      const [[learned], circles] = await Promise.all([sql(LEARNED, [from, to]), sql(CIRCLES, [from, to])]);
      return { stops: learned.stops, learned, circles };
    },
  },
});
