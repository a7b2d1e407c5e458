/** How long a transaction may leave the database waiting, unless it asks for more. */
export const PATIENCE_MS = 10_000;

export const ON_CITUS = `current_setting('citus.version', true) IS NOT NULL`;

/**
 * A condition that puts our settings in force, for the session or for one transaction. It is never true.
 *
 * - Our statements are short and few, so they are planned once and never compiled. Citus is left to choose,
 *   since it needs the values to route most statements.
 * - A plan made while a table was small outlives that, so it must not be a scan of the whole table.
 * - A commit waits for the disk. Any level but `off` does that, and the others are the operator's choice.
 */
export const applySettings = (span: 'session' | 'transaction'): string => {
  const set = (name: string, value: string) => `set_config('${name}', ${value}, ${span === 'transaction'})`;
  const settings = [
    set('jit', `'off'`),
    set('enable_seqscan', `'off'`),
    set('synchronous_commit', `coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on')`),
    ...(span === 'session'
      ? [set('plan_cache_mode', `CASE WHEN ${ON_CITUS} THEN 'auto' ELSE 'force_generic_plan' END`)]
      : []),
  ];
  return `concat(${settings.join(', ')}) IS NULL`;
};
