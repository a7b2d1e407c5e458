import type { DemoSource } from './source.js';

export const saturationDemo: DemoSource = () => [];
