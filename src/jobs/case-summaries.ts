import type { Derivation } from './derivation.js';

export const RESOLUTION_DERIVATIONS: Derivation[] = [];
