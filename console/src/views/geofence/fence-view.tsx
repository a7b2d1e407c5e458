import { lazy, Suspense } from 'react';
import { go, linkTo, useAddress } from '../../address';
import { useSession } from '../../api/session';
import { useLoad } from '../../api/use-load';
import { useQuery } from '../../api/use-query';
import { area, counted, NONE, number, percent, words } from '../../format';
import { Badge, Legend, Stat, Stats } from '../../ui/figures';
import { KeyPicker } from '../../ui/key-picker';
import { Notice, Skeleton } from '../../ui/notice';
import { Opening } from '../../ui/opening';
import { Panel } from '../../ui/panel';
import { fenceQuery, findLocation, findShipments, type Fence } from './queries';
import { Scores } from './scores';
import { settingsIn, SettingsPanel } from './settings-panel';

const FenceMap = lazy(() => import('./fence-map'));

const NOTES: Record<Fence['status'], string> = {
  LEARNED: 'Learned from where its shipments stood still',
  DRAWN: 'Drawn by a person, in place of a learned fence',
  TOO_FEW_SHIPMENTS: 'Too few shipments have stopped here, so the circle is used',
  TOO_FEW_PINGS: 'There are too few slow pings here, so the circle is used',
  NO_CLUSTER: 'The pings form no usable cluster, so the circle is used',
  UNKNOWN_LOCATION: 'A location event gives it an address',
};

export function FenceView() {
  const location = useAddress().text('location');
  return (
    <Opening find={async () => location ?? findLocation()} lacking={{ noun: 'locations', kind: 'location' }}>
      {(standard) => <OneFence location={location ?? standard} />}
    </Opening>
  );
}

function OneFence({ location }: { location: string }) {
  const settings = settingsIn(useAddress());
  const query = useQuery(fenceQuery(useSession().can('EVENTS_READ')), { location, settings });
  const fence = query.value?.data.geofence;
  const days = useLoad('days', findShipments).value?.days;
  const circleMeters = settings.fallbackRadiusMeters ?? fence?.settings.fallbackRadiusMeters;
  return (
    <>
      <div className="toolbar">
        <KeyPicker
          subject="LOCATION"
          label="Location"
          value={location}
          onChange={(location) => go({ location })}
        />
      </div>
      <div className="columns narrow-last">
        <Panel
          title={fence?.name ?? location}
          note={fence && NOTES[fence.status]}
          actions={fence && <Badge tone={fence.geometry ? 'good' : 'amber'}>{words(fence.status)}</Badge>}
          query={query}
          height={560}
        >
          {({ geofence }) =>
            geofence.address ? <Drawing fence={geofence} /> : <Notice title="This location has no address" />
          }
        </Panel>
        <SettingsPanel inEffect={fence?.settings} changed={settings} />
      </div>
      {days && circleMeters && (
        <Scores
          days={days}
          question={{ locations: [location], circleMeters: [circleMeters], settings }}
          linkOf={(shipment) => linkTo('evaluation', { shipment, ...settings })}
        />
      )}
    </>
  );
}

function Drawing({ fence }: { fence: Fence }) {
  const { areaSquareMeters, offsetMeters, evidence, settings } = fence;
  const radius = `${number(settings.fallbackRadiusMeters)} m circle`;
  const circleArea = Math.PI * settings.fallbackRadiusMeters ** 2;
  const pings = !!evidence?.sample;
  return (
    <>
      <Stats>
        <Stat
          label="Fence area"
          tone="accent"
          value={area(areaSquareMeters)}
          note={areaSquareMeters && `${percent(areaSquareMeters / circleArea)} of the ${radius}`}
        />
        <Stat
          label="Address is off by"
          value={offsetMeters === null ? NONE : `${number(offsetMeters)} m`}
          note="From the fence’s centre"
        />
        <Stat
          label="Pings"
          value={number(evidence?.pings)}
          note={evidence && `From ${counted(evidence.shipments, 'shipment')}`}
        />
        <Stat
          label="Clusters"
          value={number(evidence?.clusters.length)}
          note={evidence && `${evidence.clusters.filter(({ used }) => used).length} in the fence`}
        />
      </Stats>
      <Suspense fallback={<Skeleton height={440} />}>
        <FenceMap fence={fence} />
      </Suspense>
      <Legend
        items={[
          ['Fence', 'accent', 'wash'],
          pings && ['Pings used', 'accent', 'dot'],
          pings && ['Other clusters', 'violet', 'dot'],
          pings && ['Noise', 'muted', 'dot'],
          ['Address', 'amber', 'ring'],
          [radius, 'amber', 'dashed'],
        ]}
      />
    </>
  );
}
