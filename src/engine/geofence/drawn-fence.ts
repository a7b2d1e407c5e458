import type { MultiPolygon, Polygon } from 'geojson';
import { badInput, shown } from '../refusal.js';

export function readDrawnFence(value: unknown): Polygon | MultiPolygon {
  const { type, coordinates } = value as Polygon;
  if (!['Polygon', 'MultiPolygon'].includes(type) || !Array.isArray(coordinates)) {
    throw badInput(`${shown(value)} is not a GeoJSON Polygon or MultiPolygon.`);
  }
  return { type, coordinates };
}
