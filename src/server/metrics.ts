import type { GraphQLFormattedError } from 'graphql';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Ledgers } from '../loaders/ledger.js';
import { readBuilderLag } from '../store/progress.js';
import type { Operation } from './operations/operation.js';

const BUCKETS_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];

/** What Prometheus may read. Anyone may, so nothing here names or measures one organisation. */
export class Metrics {
  readonly registry = new Registry();
  private readonly registers = [this.registry];
  private readonly latency = new Histogram({
    name: 'tidemark_request_seconds',
    help: 'Time to answer a request, under each root field that it asks for.',
    labelNames: ['field'],
    buckets: BUCKETS_SECONDS,
    registers: this.registers,
  });
  private readonly errors = new Counter({
    name: 'tidemark_errors_total',
    help: 'Responses with errors, by the code of the first.',
    labelNames: ['code'],
    registers: this.registers,
  });
  readonly slowSockets = new Counter({
    name: 'tidemark_slow_sockets_total',
    help: 'WebSockets that were closed for not reading.',
    registers: this.registers,
  });

  constructor({ cache, database }: Ledgers) {
    this.count('tidemark_cache_hits_total', 'Lookups that the cache answered.', () => cache.hits);
    this.count('tidemark_cache_misses_total', 'Lookups that went to the database.', () => cache.misses);
    this.gauge('tidemark_cache_bytes', 'What the cache holds.', () => cache.bytes);
    this.sharedGauge(
      'tidemark_snapshot_lag_events',
      'Events that snapshots and summaries have yet to cover.',
      () => readBuilderLag(database),
    );
  }

  watchProcess(): void {
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 50 });
  }

  observe({ fields }: Operation, startMs: number): void {
    const seconds = (performance.now() - startMs) / 1000;
    for (const field of fields) this.latency.observe({ field }, seconds);
  }

  countErrors([{ extensions }]: readonly GraphQLFormattedError[]): void {
    this.errors.inc({ code: extensions?.code as string });
  }

  /** A quantity of this process, which is summed over workers. */
  gauge(name: string, help: string, read: () => number): void {
    const gauge: Gauge = new Gauge({
      name,
      help,
      registers: this.registers,
      collect: () => gauge.set(read()),
    });
  }

  /** A quantity in the database. It is read at most once a second, and is NaN while the database is away. */
  sharedGauge(name: string, help: string, read: () => Promise<number>): void {
    let last = { atMs: 0, value: Promise.resolve(NaN) };
    const collect = async () => {
      if (Date.now() - last.atMs > 1000) last = { atMs: Date.now(), value: read().catch(() => NaN) };
      gauge.set(await last.value);
    };
    const gauge: Gauge = new Gauge({ name, help, aggregator: 'max', registers: this.registers, collect });
  }

  private count(name: string, help: string, read: () => number): void {
    const collect = () => {
      counter.reset();
      counter.inc(read());
    };
    const counter: Counter = new Counter({ name, help, registers: this.registers, collect });
  }
}
