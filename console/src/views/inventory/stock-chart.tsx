import { useMemo, type ReactNode } from 'react';
import type { Query } from '../../api/use-query';
import type { Plot } from '../../charts/plot';
import { TimeChart, type Cursor } from '../../charts/time-chart';
import { duration, greatest, minute, NONE, number, percent, second, signed, sum } from '../../format';
import { Legend, Stat, Stats } from '../../ui/figures';
import { Notice } from '../../ui/notice';
import { Panel } from '../../ui/panel';
import type { Bucket, History, HistoryVariables, KnownThen, Stock } from './queries';

interface Props {
  readonly sku: string;
  readonly history: Query<{ inventoryHistory: History }, HistoryVariables>;
  readonly stock: Query<{ inventory: Stock }>;
  readonly then: Query<KnownThen, HistoryVariables & { knownAt: string }>;
  readonly cursor: Cursor;
  /** The control for the instant whose knowledge is compared. */
  readonly knownAt: ReactNode;
}

export function StockChart({ sku, history, stock, then, cursor, knownAt }: Props) {
  const level = stock.value?.data.inventory;
  const plot = useMemo(() => history.value && plotOf(history.value, then.value), [history.value, then.value]);
  return (
    <Panel
      title={sku}
      note={level?.attributes.map(({ value }) => value).join(' · ') || 'Available stock over time'}
      query={history}
      also={[then]}
      height={420}
    >
      {({ inventoryHistory: { buckets, stockOuts, inStockShare } }, { every }) => {
        if (level?.known === false) return <Notice title="No event has named this SKU" />;
        const lengthOf = ({ start, end }: History['stockOuts'][0]) => Date.parse(end) - Date.parse(start);
        const compared = plot!.series.length > 3;
        return (
          <>
            <Stats>
              <Stat
                label="Available"
                tone="accent"
                value={number(level?.available)}
                note={second(cursor.atMs)}
              />
              <ThenStat then={then.value?.data.inventory} now={level?.available} />
              <Stat
                label="In stock"
                value={percent(inStockShare, 1)}
                note={stockOuts.length ? `Out for ${duration(sum(stockOuts, lengthOf))}` : 'The whole time'}
              />
              <Stat
                label="Stock-outs"
                value={number(stockOuts.length)}
                note={
                  stockOuts.length ? `Longest ${duration(greatest(stockOuts, lengthOf))}` : 'None in view'
                }
              />
            </Stats>
            <TimeChart
              label={`Available stock of ${sku} over time`}
              plot={plot!}
              height={280}
              cursor={cursor}
              describe={(nth) => describe(buckets[Math.min(nth, buckets.length - 1)])}
            />
            <footer className="chart-foot">
              <Legend
                items={[
                  ['Available', 'accent', 'line'],
                  [`Each ${every.toLowerCase()}’s range`, 'accent', 'wash'],
                  ['Out of stock', 'bad', 'wash'],
                  cursor.pins.length > 0 && ['Recorded late', 'amber', 'diamond'],
                  compared && ['As known then', 'amber', 'dashed'],
                ]}
              />
              {then.operation.variables && knownAt}
            </footer>
          </>
        );
      }}
    </Panel>
  );
}

function ThenStat({ then, now }: { then?: KnownThen['inventory']; now?: number }) {
  const label = 'As known then';
  if (!then || now === undefined) return <Stat label={label} value={NONE} note="Drag the cursor back" />;
  if (!then.known) return <Stat label={label} value={NONE} note="Nothing had been recorded yet" />;
  const late = now - then.available;
  const note = late === 0 ? 'Nothing later has changed it' : `${signed(late)} from events recorded later`;
  return <Stat label={label} tone="amber" value={number(then.available)} note={note} />;
}

const describe = ({ start, open, close, min, max }: Bucket) => [
  minute(start),
  open === close ? `${number(open)} available` : `${number(open)} → ${number(close)} available`,
  ...(min === max ? [] : [`Low ${number(min)}, high ${number(max)}`]),
];

function plotOf(history: NonNullable<Props['history']['value']>, then: Props['then']['value']): Plot {
  const { buckets, stockOuts } = history.data.inventoryHistory;
  const { range, sku } = history.variables;
  const [fromMs, toMs] = [range.from, range.to].map(Date.parse);
  const times = [...buckets.map(({ start }) => Date.parse(start)), toMs];
  const steps = (all: Pick<Bucket, 'open' | 'close'>[]) => [
    ...all.map(({ open }) => open),
    all.at(-1)!.close,
  ];
  const edge = (side: 'min' | 'max') => [...buckets, buckets.at(-1)!].map((bucket) => bucket[side]);

  const series: Plot['series'][number][] = [
    { shape: 'edge', tone: 'accent', values: edge('max') },
    { shape: 'edge', tone: 'accent', values: edge('min') },
    { shape: 'step', tone: 'accent', values: steps(buckets), filled: true },
  ];
  const asked = then?.variables;
  if (
    then?.data.inventory.known &&
    asked?.sku === sku &&
    asked.range.from === range.from &&
    asked.range.to === range.to
  ) {
    // The line is drawn only where it departs from today's, and stops where that knowledge ended.
    const endMs = Date.parse(asked.knownAt);
    const [known, actual] = [then.data.inventoryHistory.buckets, buckets].map(steps);
    const differs = (nth: number) => times[nth] <= endMs && known[nth] !== actual[nth];
    const values = known.map((value, nth) =>
      differs(nth - 1) || differs(nth) || differs(nth + 1) ? value : null,
    );
    series.push({ shape: 'dashed step', tone: 'amber', values });
  }
  const shaded = stockOuts.map(({ start, end }) => [Date.parse(start), Date.parse(end)] as const);
  return { fromMs, toMs, times, series, shaded };
}
