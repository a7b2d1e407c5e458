import { STOCK } from '../engine/inventory/stock-fold.js';
import { TIMESHEET } from '../engine/saturation/timesheet.js';
import { WORK_LOG } from '../engine/saturation/work-log.js';
import { RESOLUTION_DERIVATIONS } from './case-summaries.js';
import type { Derivation } from './derivation.js';
import { foldSnapshots } from './fold-snapshots.js';
import { GEOFENCE_DERIVATIONS } from './geofence-derivations.js';

export const DERIVATIONS: readonly Derivation[] = [
  foldSnapshots(STOCK),
  foldSnapshots(TIMESHEET),
  foldSnapshots(WORK_LOG),
  ...RESOLUTION_DERIVATIONS,
  ...GEOFENCE_DERIVATIONS,
];
