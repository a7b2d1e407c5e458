export const GEOFENCE_RESOLVERS = [];
