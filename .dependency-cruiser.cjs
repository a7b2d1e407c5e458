const layer = (name, mayImport) => ({
  name: `${name}-layer`,
  comment: `src/${name} may import only from: ${[name, ...mayImport].join(', ')}.`,
  severity: 'error',
  from: { path: `^src/${name}/` },
  to: { path: '^src/', pathNot: `^src/(${[name, ...mayImport].join('|')})/` },
});

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    layer('engine', []),
    layer('store', ['engine']),
    layer('schema', ['engine']),
    layer('loaders', ['engine', 'store']),
    layer('ingest', ['engine', 'store']),
    layer('jobs', ['engine', 'store', 'loaders']),
    layer('resolvers', ['engine', 'store', 'loaders', 'jobs', 'schema']),
    layer('server', ['engine', 'store', 'loaders', 'jobs', 'schema', 'resolvers']),
    {
      name: 'pure-engine',
      comment: 'Engines do no I/O and know nothing of GraphQL.',
      severity: 'error',
      from: { path: '^src/engine/' },
      to: { pathNot: ['^src/engine/', 'node_modules/(@types/)?(luxon|@turf|d3-polygon|flatbush|geojson)/'] },
    },
    {
      name: 'sql-in-store',
      comment: 'Only the store talks to PostgreSQL.',
      severity: 'error',
      from: { path: '^src/', pathNot: '^src/store/' },
      to: { path: 'node_modules/pg[-/]' },
    },
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsConfig: { fileName: 'tsconfig.json' } },
};
