import { offsetMeters, type Fence } from '../../engine/geofence/fence.js';
import type { Evidence } from '../../engine/geofence/learn.js';
import { settingsInEffect, type GivenSettings } from '../../engine/geofence/settings.js';
import type { FenceQuestion } from '../../loaders/geofence/learning.js';
import type { View } from '../../loaders/view.js';

export const questionOf = (view: View, atMs: number | undefined, given?: GivenSettings): FenceQuestion => ({
  settings: settingsInEffect(view.settings.geofence, given),
  atMs: atMs ?? view.clockMs,
});

/** A fence as the `Geofence` type shows it. It keeps its question, so that a sample can be drawn later. */
export class FenceAnswer {
  constructor(
    readonly view: View,
    readonly question: FenceQuestion,
    readonly fence: Fence,
  ) {}

  get location() {
    return this.fence.location;
  }

  get name() {
    return this.fence.name;
  }

  get status() {
    return this.fence.status;
  }

  get address() {
    return this.fence.address;
  }

  get geometry() {
    return this.fence.outline?.geometry;
  }

  get center() {
    return this.fence.outline?.center;
  }

  get areaSquareMeters() {
    return this.fence.outline?.areaSquareMeters;
  }

  get offsetMeters() {
    return offsetMeters(this.fence);
  }

  get evidence(): (Evidence & { of: FenceAnswer }) | null {
    return this.fence.evidence && { ...this.fence.evidence, of: this };
  }

  get settings() {
    return this.question.settings;
  }
}
