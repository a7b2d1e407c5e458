import type { Directory } from './directory.js';
import type { Evidence, Learned } from './learn.js';
import { LearnedOutline, type Outline, type Region } from './outline.js';
import { Circle, distanceMeters, type Point } from './sphere.js';

export type FenceStatus = Learned['status'] | 'DRAWN' | 'UNKNOWN_LOCATION';

export interface Fence {
  readonly location: string;
  readonly name: string | null;
  readonly status: FenceStatus;
  readonly address: Point | null;
  readonly outline: Outline | null;
  readonly evidence: Evidence | null;
}

/** The fence of a location that is unknown or has a drawn one. Any other has to be learned. */
export function givenFence(directory: Directory, location: string): Fence | undefined {
  const known = directory.locations.get(location);
  const outline = directory.drawnOutline(location) ?? null;
  if (known && !outline) return undefined;
  const status = known ? 'DRAWN' : 'UNKNOWN_LOCATION';
  return {
    location,
    name: known?.name ?? null,
    status,
    address: known?.address ?? null,
    outline,
    evidence: null,
  };
}

export function learnedFence(
  directory: Directory,
  location: string,
  { status, ring, evidence }: Learned,
): Fence {
  const { address, name } = directory.locations.get(location)!;
  return {
    location,
    name: name ?? null,
    status,
    address,
    outline: ring && new LearnedOutline(address, ring),
    evidence,
  };
}

export const offsetMeters = ({ address, outline }: Fence): number | null =>
  address && outline && distanceMeters(address, outline.center);

/** A circle round the address, or nothing for an unknown location. */
export const circleOf = ({ address }: Fence, radiusMeters: number): Region | null =>
  address && new Circle(address, radiusMeters);

/** What detects visits to a location: its fence, or else a circle. */
export const regionOf = (fence: Fence, fallbackRadiusMeters: number): Region | null =>
  fence.outline ?? circleOf(fence, fallbackRadiusMeters);
