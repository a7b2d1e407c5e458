import type { DemoSource } from './source.js';

export const resolutionDemo: DemoSource = () => [];
