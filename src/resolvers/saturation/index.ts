import { DayResolver, DaysResolver } from './days.js';
import { FleetResolver } from './fleet.js';

export const SATURATION_RESOLVERS = [DayResolver, DaysResolver, FleetResolver];
