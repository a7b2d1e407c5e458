import type { CSSProperties } from 'react';
import { percent } from '../format';

/** Colours a cell by a share from 0 to 1. The darkest cells get light text. */
export const heat = (share: number) => ({
  className: share > 0.8 ? 'heat strong' : 'heat',
  style: { '--heat': percent(0.07 + 0.93 * Math.min(1, share) ** 1.5) } as CSSProperties,
});

export const HeatScale = ({ low, high }: { low: string; high: string }) => (
  <p className="heat-scale note">
    {low}
    <i />
    {high}
  </p>
);
