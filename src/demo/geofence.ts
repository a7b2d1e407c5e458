import type { DemoSource } from './source.js';

export const geofenceDemo: DemoSource = () => [];
