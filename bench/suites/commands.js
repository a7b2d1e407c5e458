import { skuName, stockData } from '../data/stock.js';
import { median } from '../harness/load.js';
import { runCommand } from '../harness/processes.js';

export default async function (bench) {
  const { data: original } = await stockData(bench);
  const data = await bench.scratch(original);
  await startUpFigures(bench, data, '5 million events');
  bench.figure({
    work: '`tidemark --help`',
    value: await typicalMs(() => runCommand(['--help'])),
    unit: 'ms',
    atMost: 200,
  });
  for (const command of ['verify', 'rebuild']) {
    const work = `\`tidemark ${command}\`, 5 million events`;
    if (bench.wants(work))
      bench.figure({ work, value: (await bench.command(data, command)).ms / 1000, unit: 's' });
  }
}

export async function startUpFigures(bench, data, size) {
  async function start() {
    const server = await bench.serve(data);
    await server.stop();
    return { ms: server.readyMs };
  }
  const query = () => bench.command(data, 'query', `{ inventory(sku: "${skuName(0)}") { available } }`);
  bench.figure({
    work: `\`tidemark serve\` until ready, ${size}`,
    value: await typicalMs(start),
    unit: 'ms',
    atMost: 2000,
  });
  bench.figure({
    work: `\`tidemark query\`, ${size}`,
    value: await typicalMs(query),
    unit: 'ms',
    atMost: 1000,
  });
}

async function typicalMs(run) {
  const times = [];
  while (times.length < 3) times.push((await run()).ms);
  return median(times);
}
