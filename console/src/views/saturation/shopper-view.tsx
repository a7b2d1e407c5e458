import { go, linkTo, useAddress } from '../../address';
import { useQuery } from '../../api/use-query';
import { counted, day, percent, workTime } from '../../format';
import { TextField } from '../../ui/fields';
import { Badge, Meter, Stat, Stats } from '../../ui/figures';
import { KeyPicker } from '../../ui/key-picker';
import { Notice } from '../../ui/notice';
import { Opening } from '../../ui/opening';
import { Panel } from '../../ui/panel';
import { Pager, Table, usePaging } from '../../ui/table';
import { DateField } from '../../ui/time-fields';
import { DayChart } from './day-chart';
import { findWork, NO_WORK, ROSTER, SHOPPER_DAY, type Roster, type ShopperDay } from './queries';

export const ShopperView = () => (
  <Opening find={findWork} lacking={NO_WORK}>
    {(standard) => <Shopper standard={standard} />}
  </Opening>
);

function Shopper({ standard }: { standard: { shopper: string; date: string } }) {
  const address = useAddress();
  const date = address.date('date') ?? standard.date;
  const role = address.text('role');
  const paging = usePaging({ date, role });
  const roster = useQuery(ROSTER, { date, role, after: paging.after });
  const working = roster.value?.data.saturations.nodes;
  const shopper =
    address.text('shopper') ??
    (roster.loading && !working ? undefined : (busiest(working) ?? standard.shopper));
  const shopperDay = useQuery(SHOPPER_DAY, shopper ? { shopper, date, role } : null);
  const worked = shopperDay.value?.data.saturation;

  return (
    <>
      <div className="toolbar">
        <KeyPicker
          subject="SHOPPER"
          label="Shopper"
          value={shopper ?? ''}
          onChange={(shopper) => go({ shopper, date })}
        />
        <DateField label="Day" value={date} onChange={(date) => go({ shopper, date })} />
        <TextField
          label="Role"
          placeholder="All"
          value={role}
          suggestions={[...new Set(worked?.orders.flatMap((order) => order.role ?? []))]}
          onChange={(role) => go({ shopper, date, role })}
        />
      </div>
      <div className="columns narrow-last">
        <Panel
          title={shopper ?? 'Shopper'}
          note={day(date)}
          actions={worked?.provisional && <Badge tone="amber">Provisional: an order has no end</Badge>}
          query={shopperDay}
          height={460}
        >
          {({ saturation }) => <Day worked={saturation} />}
        </Panel>
        <Panel title="Shoppers that day" note="With work or a shift" query={roster} height={460}>
          {({ saturations: page }) =>
            page.nodes.length === 0 ? (
              <Notice title="Nobody worked that day" />
            ) : (
              <>
                <Table
                  maxHeight={425}
                  rows={page.nodes}
                  rowClass={(row) => row.shopper === shopper && 'current'}
                  columns={[
                    {
                      title: 'Shopper',
                      cell: ({ shopper }) => (
                        <a href={linkTo('shopper', { shopper, date, role })}>{shopper}</a>
                      ),
                    },
                    { title: 'Saturation', numeric: true, cell: (row) => <Meter share={row.saturation} /> },
                  ]}
                />
                <Pager paging={paging} page={page} total={counted(page.totalCount, 'shopper')} />
              </>
            )
          }
        </Panel>
      </div>
    </>
  );
}

function Day({ worked }: { worked: ShopperDay }) {
  if (!worked.known) return <Notice title="No event has named this shopper" />;
  if (worked.hours.length === 0) return <Notice title="No work and no shift that day" />;
  return (
    <>
      <Stats>
        <Stat
          label="Saturation"
          tone="accent"
          value={percent(worked.saturation)}
          note="Worked over available"
        />
        <Stat
          label="Worked"
          value={workTime(worked.workedMinutes)}
          note={counted(worked.orders.length, 'order')}
        />
        <Stat label="Batched" value={workTime(worked.batchedMinutes)} note="On two or more at once" />
        <Stat
          label="Available"
          value={workTime(worked.availableMinutes)}
          note={worked.availableFrom === 'SHIFTS' ? 'From shifts' : 'The hours with work'}
        />
      </Stats>
      <DayChart worked={worked} />
    </>
  );
}

/** Whoever had a shift and juggled most orders has the most to show. */
function busiest(working: Roster['nodes'] = []): string | undefined {
  const onShift = working.filter(({ availableFrom }) => availableFrom === 'SHIFTS');
  return (onShift.length > 0 ? onShift : working)
    .toSorted((a, b) => b.batchedMinutes - a.batchedMinutes)
    .at(0)?.shopper;
}
