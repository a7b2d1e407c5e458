import { Duration } from 'luxon';
import { useMemo } from 'react';
import { useQuery } from '../../api/use-query';
import type { Plot } from '../../charts/plot';
import { TimeChart } from '../../charts/time-chart';
import { counted, day, greatest, local, minute, number, percent, seconds } from '../../format';
import { Legend, Stat, Stats } from '../../ui/figures';
import { Notice } from '../../ui/notice';
import { Panel } from '../../ui/panel';
import { countDays, type Days } from '../../ui/time-fields';
import { TREND, type Group, type Question } from './queries';

export function Trend({ question, days }: { question: Question; days: Days }) {
  const count = countDays(days);
  const every = count <= 3 ? 'HOUR' : count <= 120 ? 'DAY' : count <= 800 ? 'WEEK' : 'MONTH';
  const trend = useQuery(TREND, { ...question, every });
  const note = `By the ${every.toLowerCase()} in which each case began`;
  return (
    <Panel title="Resolution rate" note={note} query={trend} height={340}>
      {({ resolutionRate: { total, groups } }, asked) =>
        total.cases === 0 ? (
          <Notice title="No case began on these days">Try other days, or fewer filters.</Notice>
        ) : (
          <>
            <Stats>
              <Stat
                label="Cases"
                value={number(total.cases)}
                note={`${number(total.open)} open, ${number(total.abandoned)} abandoned`}
              />
              <Stat
                label="Resolved"
                tone="accent"
                value={percent(total.rate, 1)}
                note={counted(total.resolved, 'case')}
              />
              <Stat
                label="Resolved one-time"
                tone="violet"
                value={percent(total.oneTimeRate, 1)}
                note={`Never reopened, ${counted(asked.rules.maxTransfers ?? 1, 'transfer')} at most`}
              />
              <Stat
                label="Median time"
                value={seconds(total.duration.medianSeconds)}
                note={total.resolved > 0 && `90% within ${seconds(total.duration.p90Seconds)}`}
              />
            </Stats>
            <Chart groups={groups} asked={asked} />
          </>
        )
      }
    </Panel>
  );
}

function Chart({
  groups,
  asked: { range, every },
}: {
  groups: Group[];
  asked: Question & { every: string };
}) {
  const plot = useMemo((): Plot => {
    const times = groups.map(({ key }) => local(key[0]!).toMillis());
    const halfMs = Duration.fromObject({ [every.toLowerCase()]: 0.5 }).toMillis();
    return {
      fromMs: Math.min(times[0], local(range.from).toMillis()) - halfMs,
      toMs: Math.max(times.at(-1)! + halfMs, local(range.to).toMillis() - halfMs),
      times,
      shares: true,
      series: [
        { shape: 'bars', tone: 'muted', values: groups.map(({ cases }) => cases) },
        { shape: 'line', tone: 'accent', values: groups.map(({ rate }) => rate) },
        { shape: 'line', tone: 'violet', values: groups.map(({ oneTimeRate }) => oneTimeRate) },
      ],
    };
  }, [groups, range, every]);
  const describe = (nth: number) => [
    every === 'HOUR' ? minute(plot.times[nth]) : `${every === 'DAY' ? '' : 'From '}${day(plot.times[nth])}`,
    counted(groups[nth].cases, 'case'),
    `${percent(groups[nth].rate, 1)} resolved`,
    `${percent(groups[nth].oneTimeRate, 1)} one-time`,
  ];
  return (
    <>
      <TimeChart label="Resolution rate over time" plot={plot} height={230} describe={describe} />
      <Legend
        items={[
          ['Resolved', 'accent', 'line'],
          ['Resolved one-time', 'violet', 'line'],
          [`Cases (the tallest bar is ${number(greatest(groups, ({ cases }) => cases))})`, 'muted', 'wash'],
        ]}
      />
    </>
  );
}
