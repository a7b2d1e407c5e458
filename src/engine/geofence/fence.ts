import type { Directory } from './directory.js';
import type { Evidence, Learned, SamplePing } from './learn.js';
import { LearnedOutline, type Outline, type Region } from './outline.js';
import { Circle, distanceMeters, type Point } from './sphere.js';

export const FENCE_STATUSES = [
  'LEARNED',
  'DRAWN',
  'TOO_FEW_SHIPMENTS',
  'TOO_FEW_PINGS',
  'NO_CLUSTER',
  'UNKNOWN_LOCATION',
] as const;

export interface Fence {
  readonly location: string;
  readonly name: string | null;
  readonly status: (typeof FENCE_STATUSES)[number];
  readonly address: Point | null;
  readonly outline: Outline | null;
  readonly evidence: Evidence | null;
  readonly sample: readonly SamplePing[];
}

/** The fence of a location that is unknown or has a drawn one. Any other has to be learned. */
export function givenFence(directory: Directory, location: string): Fence | undefined {
  const known = directory.locations.get(location);
  if (known && !known.drawn) return undefined;
  return {
    location,
    name: known?.name ?? null,
    status: known ? 'DRAWN' : 'UNKNOWN_LOCATION',
    address: known?.address ?? null,
    outline: directory.drawnOutline(location) ?? null,
    evidence: null,
    sample: [],
  };
}

export function learnedFence(directory: Directory, location: string, learned: Learned): Fence {
  const { address, name = null } = directory.locations.get(location)!;
  const { status, ring, evidence, sample } = learned;
  return {
    location,
    name,
    status,
    address,
    outline: ring && new LearnedOutline(address, ring),
    evidence,
    sample,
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
