import { go, linkTo, useAddress } from '../../address';
import { useQuery } from '../../api/use-query';
import { heat, HeatScale } from '../../charts/heat';
import { counted, day, greatest, local, minute, number, percent, sum, workTime } from '../../format';
import { labelled, Segments, TextField } from '../../ui/fields';
import { Stat, Stats } from '../../ui/figures';
import { Notice } from '../../ui/notice';
import { Opening } from '../../ui/opening';
import { Panel } from '../../ui/panel';
import { daysEnding, DaysField, daysIn, rangeOf } from '../../ui/time-fields';
import { tip } from '../../ui/tips';
import { findWork, FLEET, NO_WORK, type FleetBucket } from './queries';

const MEASURES = ['saturation', 'shoppers'] as const;
const HOURS = Array.from({ length: 24 }, (_, hour) => hour);

export const FleetView = () => (
  <Opening find={findWork} lacking={NO_WORK}>
    {({ date }) => <Fleet lastDay={date} />}
  </Opening>
);

function Fleet({ lastDay }: { lastDay: string }) {
  const address = useAddress();
  const days = daysIn(address, daysEnding(lastDay, 14));
  const role = address.text('role');
  const measure = address.oneOf('measure', MEASURES) ?? 'saturation';
  const fleet = useQuery(FLEET, { range: rangeOf(days), every: 'HOUR', role });
  return (
    <>
      <div className="toolbar">
        <DaysField value={days} />
        <TextField label="Role" placeholder="All" value={role} onChange={(role) => go({ role })} />
        <Segments
          label="Colour by"
          options={labelled(MEASURES, (name) => (name === 'saturation' ? 'Saturation' : 'Shoppers working'))}
          value={measure}
          onChange={(measure) => go({ measure })}
        />
      </div>
      <Panel
        title="The fleet by hour and day"
        note="Choose a day to see its shoppers"
        query={fleet}
        height={560}
      >
        {({ fleetSaturation: buckets }) => {
          const all = totalOf(buckets);
          if (all.availableMinutes + all.workedMinutes === 0)
            return <Notice title="Nobody worked on these days" />;
          const peak = buckets.find((each) => each.shoppersWorking === all.shoppersWorking)!;
          return (
            <>
              <Stats>
                <Stat
                  label="Saturation"
                  tone="accent"
                  value={percent(all.saturation, 1)}
                  note="Worked over available"
                />
                <Stat
                  label="Worked"
                  value={`${number(all.workedMinutes / 60)} h`}
                  note="Overlaps counted once"
                />
                <Stat
                  label="Available"
                  value={`${number(all.availableMinutes / 60)} h`}
                  note="Shifts, or hours with work"
                />
                <Stat label="Most at work" value={number(all.shoppersWorking)} note={minute(peak.start)} />
              </Stats>
              <HeatMap
                buckets={buckets}
                role={role}
                most={measure === 'shoppers' ? all.shoppersWorking : undefined}
              />
            </>
          );
        }}
      </Panel>
    </>
  );
}

/** With `most`, cells show shoppers on a scale up to it; without, saturation. */
function HeatMap({ buckets, role, most }: { buckets: FleetBucket[]; role?: string; most?: number }) {
  // A clock hour holds two buckets on the night when clocks go back, and none when they go forward.
  const days = new Map<string, FleetBucket[][]>();
  for (const bucket of buckets) {
    const time = local(bucket.start);
    const date = time.toISODate()!;
    if (!days.has(date))
      days.set(
        date,
        HOURS.map(() => []),
      );
    days.get(date)![time.hour].push(bucket);
  }
  const cell = (key: number | string, title: string, held: FleetBucket[]) => {
    const { saturation, shoppersWorking, workedMinutes, availableMinutes } = totalOf(held);
    if (availableMinutes + workedMinutes === 0) return <td key={key} />;
    const lines = [
      title,
      `${workTime(workedMinutes)} worked of ${workTime(availableMinutes)}`,
      `${counted(shoppersWorking, 'shopper')} working${held.length > 2 ? ' at most' : ''}`,
    ];
    return (
      <td key={key} {...heat(most ? shoppersWorking / most : (saturation ?? 0))} {...tip(...lines)}>
        {most ? number(shoppersWorking) : number(saturation && saturation * 100)}
      </td>
    );
  };
  return (
    <>
      <div className="scrolls">
        <table className="heat-map">
          <thead>
            <tr>
              <td />
              {HOURS.map((hour) => (
                <th key={hour} scope="col">
                  {hourName(hour)}
                </th>
              ))}
              <th scope="col">Day</th>
            </tr>
          </thead>
          <tbody>
            {[...days].map(([date, hours]) => (
              <tr key={date}>
                <th scope="row">
                  <a href={linkTo('shopper', { date, role })}>{local(date).toFormat('ccc d LLL')}</a>
                </th>
                {hours.map((held, hour) => cell(hour, `${day(date)}, ${hourName(hour)}:00`, held))}
                {cell('day', day(date), hours.flat())}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <HeatScale
        low={most ? '0' : '0%'}
        high={most ? counted(most, 'shopper') : '100% of available time worked'}
      />
    </>
  );
}

const hourName = (hour: number) => String(hour).padStart(2, '0');

function totalOf(buckets: FleetBucket[]) {
  const workedMinutes = sum(buckets, (each) => each.workedMinutes);
  const availableMinutes = sum(buckets, (each) => each.availableMinutes);
  return {
    workedMinutes,
    availableMinutes,
    saturation: availableMinutes > 0 ? workedMinutes / availableMinutes : null,
    shoppersWorking: greatest(buckets, (each) => each.shoppersWorking),
  };
}
