import type { CSSProperties } from 'react';
import { percent } from '../format';

/** Colours a cell by a share from 0 to 1. The darkest cells get light text. */
export const heat = (share: number) => ({
  className: share > 0.62 ? 'heat strong' : 'heat',
  style: { '--heat': percent(0.06 + 0.94 * Math.min(1, share)) } as CSSProperties,
});

export const HeatScale = ({ low, high }: { low: string; high: string }) => (
  <p className="heat-scale note">
    {low}
    <i />
    {high}
  </p>
);
