import { badInput } from '../refusal.js';

/** Refuses coordinates that are off the globe, with a hint when they would fit the other way round. */
export function checkCoordinates(latitude: number, longitude: number): void {
  if (Math.abs(latitude) > 90) {
    const swapped = Math.abs(longitude) <= 90 && Math.abs(latitude) <= 180;
    const hint = swapped ? ' Latitude and longitude look swapped.' : '';
    throw badInput(`latitude ${latitude} is not between -90 and 90.${hint}`, { field: 'latitude' });
  }
  if (Math.abs(longitude) > 180) {
    throw badInput(`longitude ${longitude} is not between -180 and 180.`, { field: 'longitude' });
  }
}
