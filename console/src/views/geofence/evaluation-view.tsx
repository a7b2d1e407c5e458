import { go, linkTo, useAddress } from '../../address';
import { useQuery } from '../../api/use-query';
import { duration, minute, NONE } from '../../format';
import { Chips, Group, TextField } from '../../ui/fields';
import { Badge } from '../../ui/figures';
import { KeyPicker } from '../../ui/key-picker';
import { Notice } from '../../ui/notice';
import { Opening } from '../../ui/opening';
import { Panel } from '../../ui/panel';
import { Table } from '../../ui/table';
import { DaysField, daysIn, type Days } from '../../ui/time-fields';
import { findShipments, SHIPMENT, type Settings, type Stop } from './queries';
import { Scores } from './scores';
import { settingsIn } from './settings-panel';

export const EvaluationView = () => (
  <Opening find={findShipments} lacking={{ noun: 'shipments', kind: 'ping' }}>
    {(standard) => <Evaluation standard={standard} />}
  </Opening>
);

function Evaluation({ standard }: { standard: { days: Days; shipment: string } }) {
  const address = useAddress();
  const days = daysIn(address, standard.days);
  const settings = settingsIn(address);
  const changed = Object.entries(settings);
  const circles = address.text('circles') ?? '200, 500';
  const circleMeters = (circles.match(/\d+(\.\d+)?/g) ?? []).map(Number);
  return (
    <>
      <div className="toolbar">
        <DaysField value={days} />
        <TextField label="Circle radii (m)" value={circles} onChange={(circles) => go({ circles })} />
        {changed.length > 0 && (
          <Group label="Settings">
            <Chips
              items={changed}
              name={(setting) => setting.join(': ')}
              onChange={(kept) =>
                go(Object.fromEntries([...changed.map(([name]) => [name, null] as const), ...kept]))
              }
            />
          </Group>
        )}
      </div>
      <Scores
        days={days}
        question={{ circleMeters, settings }}
        linkOf={(shipment) => linkTo('evaluation', { ...days, circles, shipment, ...settings })}
      />
      <Shipment id={address.text('shipment') ?? standard.shipment} settings={settings} />
    </>
  );
}

function Shipment({ id, settings }: { id: string; settings: Settings }) {
  const query = useQuery(SHIPMENT, { id, settings });
  const found = query.value?.data.shipment;
  return (
    <Panel
      title="A shipment’s stops"
      note="As today’s fences detect them"
      actions={
        found && (
          <Badge tone={found.outOfOrder ? 'bad' : 'good'}>
            {found.outOfOrder ? 'Out of order' : 'In order'}
          </Badge>
        )
      }
      controls={
        <div className="toolbar">
          <KeyPicker
            subject="SHIPMENT"
            label="Shipment"
            value={id}
            onChange={(shipment) => go({ shipment })}
          />
        </div>
      }
      query={query}
    >
      {({ shipment }) =>
        !shipment?.stops.length ? (
          <Notice title="This shipment has no scheduled stops" />
        ) : (
          <Table
            rows={shipment.stops}
            columns={[
              { title: 'Stop', cell: ({ sequence }) => sequence },
              {
                title: 'Location',
                cell: ({ location }) => <a href={linkTo('fence', { location, ...settings })}>{location}</a>,
              },
              {
                title: 'Arrived',
                cell: ({ arrivedAt }) =>
                  arrivedAt ? minute(arrivedAt) : <Badge tone="amber">Not visited</Badge>,
              },
              {
                title: 'Left',
                minor: true,
                cell: ({ departedAt }) => (departedAt ? minute(departedAt) : NONE),
              },
              { title: 'Stayed', numeric: true, cell: stayOf },
            ]}
          />
        )
      }
    </Panel>
  );
}

const stayOf = ({ arrivedAt, departedAt }: Stop) =>
  arrivedAt && departedAt ? duration(Date.parse(departedAt) - Date.parse(arrivedAt)) : NONE;
