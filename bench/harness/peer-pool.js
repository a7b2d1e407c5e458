import pg from 'pg';

const types = {
  getTypeParser: (oid, format) =>
    oid === pg.types.builtins.INT8 ? Number : pg.types.getTypeParser(oid, format),
};

/** A pool tuned as a careful team would: statements prepared once, room to sort, and no time lost to JIT. */
export function peerPool(connectionString) {
  const options =
    '-c jit=off -c work_mem=256MB -c random_page_cost=1.1 -c plan_cache_mode=force_generic_plan';
  const pool = new pg.Pool({ connectionString, types, options, max: 10, idleTimeoutMillis: 0 });
  const names = new Map();
  async function sql(text, values) {
    if (!names.has(text)) names.set(text, `s${names.size}`);
    return (await pool.query({ name: names.get(text), text, values })).rows;
  }
  return { pool, sql };
}
