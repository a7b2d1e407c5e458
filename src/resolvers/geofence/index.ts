import { EvidenceResolver, FenceResolver } from './fence.js';
import { EvaluationResolver, ShipmentResolver } from './shipment.js';

export const GEOFENCE_RESOLVERS = [FenceResolver, EvidenceResolver, ShipmentResolver, EvaluationResolver];
