import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { clustersDbscan } from '@turf/clusters-dbscan';
import { featureCollection, point } from '@turf/helpers';
import { Projection } from '../../dist/engine/geofence/sphere.js';
import { FENCE, yardWorld } from '../data/trucks.js';
import { median, timed } from '../harness/load.js';
import { fillWithPostgis } from '../peers/postgis-tables.js';
import { LEARN } from '../peers/postgis.js';

const SCIKIT_LEARN = fileURLToPath(new URL('../peers/dbscan.py', import.meta.url));

export default async function (bench) {
  await busyYard(bench, 20_000, 15, { 'scikit-learn': scikitLearn });
  // Turf fails on the larger yard: its list of neighbours outgrows the longest array.
  await busyYard(bench, 5000, 1, { Turf: turf });
}

/** One yard, learned again and again with settings that were not asked before. */
async function busyYard(bench, size, target, libraries) {
  const title = `\`geofence\`, ${size.toLocaleString('en')} pings`;
  const world = yardWorld(bench.scaled(size));
  const data = await bench.dataset(`yard_${size}`, (empty) => fillWithPostgis(empty, world));
  const [server, { sql }] = [await bench.serve(data), bench.peerSql(data)];
  async function ours(epsMeters) {
    const { geofence } = await server.ask(FENCE, { location: 'yard', settings: { epsMeters } });
    return { ...geofence.evidence, area: geofence.areaSquareMeters };
  }
  async function peer(epsMeters) {
    const [{ pings, noise, areaSquareMeters }] = await sql(LEARN, [['yard'], epsMeters]);
    return { pings, noise, area: areaSquareMeters };
  }
  // The two cut a buffer's corners at different angles, so areas agree only closely.
  const areas = [];
  const answer = ({ area, ...counts }) => areas.push(area) && counts;
  const inTurn = (work, epsOf, more) =>
    bench.latency({
      work,
      ours: (nth) => ours(epsOf(nth)),
      peer: (nth) => peer(epsOf(nth)),
      answer,
      peerName: 'PostGIS',
      ...more,
    });

  await inTurn(`${title}, a new server's first request`, () => 51, { runs: 1, warmUps: 0 });
  const times = [];
  for (let nth = 0; nth < 30; nth++) times.push((await timed(() => ours(50 + nth / 1000))).ms);
  await inTurn(`${title}, new settings`, (nth) => 45 + nth, { runs: 4, warmUps: 0, target });
  for (let nth = 0; nth < areas.length; nth += 2) assert(Math.abs(areas[nth] / areas[nth + 1] - 1) < 0.005);

  const { noise } = await ours(50);
  const points = (await sql('SELECT ST_X(geom) AS x, ST_Y(geom) AS y FROM slow_pings')).map(({ x, y }) => [
    x,
    y,
  ]);
  for (const [peerName, cluster] of Object.entries(libraries)) {
    const work = `${title}, beside ${peerName}'s clustering alone`;
    const found = bench.wants(work) && (await cluster(points, world.yards[0].address));
    if (!found) continue;
    assert.equal(found.noise, noise, `${peerName} finds other noise.`);
    bench.compare({ work, unit: 'ms', ours: median(times), peer: found.ms, peerName, target: null });
  }
}

function scikitLearn(points) {
  const python = process.env.BENCH_PYTHON;
  if (!python) return console.error('To time scikit-learn, set BENCH_PYTHON to a Python that has it.');
  return JSON.parse(execFileSync(python, [SCIKIT_LEARN], { input: JSON.stringify(points) }));
}

async function turf(points, address) {
  const projection = new Projection(address);
  const places = points.map((vertex) => projection.unproject(vertex));
  const features = featureCollection(places.map(({ latitude, longitude }) => point([longitude, latitude])));
  const { ms, result } = await timed(() =>
    clustersDbscan(features, 50, { units: 'meters', minPoints: 5, mutate: true }),
  );
  return { ms, noise: result.features.filter(({ properties }) => properties.dbscan === 'noise').length };
}
