import { SETTINGS, type GeofenceSettings } from '../../../../src/engine/geofence/settings';
import { adjust, go, type Address } from '../../address';
import { number } from '../../format';
import { Card } from '../../ui/panel';
import type { Settings } from './queries';

type Slider = readonly [label: string, unit: string, min: number, max: number, step: number];

const SLIDERS: Record<keyof GeofenceSettings, Slider> = {
  epsMeters: ['Neighbour distance', 'm', 5, 200, 5],
  minPoints: ['Neighbours for a core', '', 1, 50, 1],
  bufferMeters: ['Buffer', 'm', 5, 200, 5],
  maxSpeedKmh: ['Fastest ping', 'km/h', 1, 120, 1],
  clusterJoinMeters: ['Join clusters within', 'm', 10, 1000, 10],
  searchRadiusMeters: ['Search radius', 'm', 100, 3000, 50],
  minShipments: ['Fewest shipments', '', 1, 50, 1],
  minPings: ['Fewest pings', '', 5, 500, 5],
  lookbackDays: ['Look back', 'days', 1, 730, 1],
  fallbackRadiusMeters: ['Circle radius', 'm', 50, 1500, 50],
  minDwellSeconds: ['Shortest visit', 's', 10, 900, 10],
};
const NAMES = Object.keys(SLIDERS) as (keyof GeofenceSettings)[];

/** The settings that the address changes from the organisation's. */
export const settingsIn = (address: Address): Settings =>
  Object.fromEntries(
    NAMES.map((name) => [name, address.number(name)] as const).filter(([, value]) => value != null),
  );

export function SettingsPanel({ inEffect, changed }: { inEffect?: GeofenceSettings; changed: Settings }) {
  const reset = (
    <button
      className="quiet"
      disabled={Object.keys(changed).length === 0}
      onClick={() => go(Object.fromEntries(NAMES.map((name) => [name, null])))}
    >
      Reset
    </button>
  );
  return (
    <Card title="Settings" note="Try them; nothing is saved" actions={reset}>
      <div className="sliders">
        {NAMES.map((name) => {
          const [label, unit, min, max, step] = SLIDERS[name];
          const value = changed[name] ?? inEffect?.[name] ?? SETTINGS[name].standard;
          return (
            <label
              key={name}
              title={SETTINGS[name].description}
              className={name in changed ? 'changed' : undefined}
            >
              {label}
              <span aria-hidden>
                {number(value, 1)} {unit}
              </span>
              <input
                type="range"
                {...{ min, max, step, value }}
                onChange={({ target }) => adjust({ [name]: target.value })}
              />
            </label>
          );
        })}
      </div>
    </Card>
  );
}
