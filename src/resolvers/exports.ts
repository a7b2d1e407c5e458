export const EXPORT_RESOLVERS = [];
