// The pure engines, for use with no server and no database. Instants are milliseconds since 1970.
export { eventFromInput, eventFromJson, type EventInput } from './log/event-input.js';
export type { Fact, NewEvent } from './log/event.js';
export type { Fold } from './log/fold.js';
export { statesOf } from './log/states-of.js';
export { Refusal, type RefusalCode } from './refusal.js';

export { bucketEdges, type Granularity } from './time/buckets.js';
export { dayOf, resolveRange } from './time/calendar.js';
export { formatInstant, parseInstant, type Interval } from './time/instant.js';

export { flowsOf } from './inventory/change.js';
export { historyOf } from './inventory/history.js';
export { StockLevel } from './inventory/level.js';
export { STOCK } from './inventory/stock-fold.js';

export { Fleet } from './saturation/fleet.js';
export { Period } from './saturation/period.js';
export { TIMESHEET } from './saturation/timesheet.js';
export { workloadOf } from './saturation/workload.js';

export { caseOf, MESSAGES, summarise, wholeCase } from './resolution/case.js';

export { dbscan } from './geofence/dbscan.js';
export { learn } from './geofence/learn.js';
export { SHIPMENT } from './geofence/shipment.js';
export { isOutOfOrder, replayStops } from './geofence/visits.js';
