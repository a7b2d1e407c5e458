import type { Derivation } from './derivation.js';

export const GEOFENCE_DERIVATIONS: Derivation[] = [];
