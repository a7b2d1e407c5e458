export const RESOLUTION_RESOLVERS = [];
