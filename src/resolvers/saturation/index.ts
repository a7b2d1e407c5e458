export const SATURATION_RESOLVERS = [];
