import { CasePageResolver, CaseResolver } from './cases.js';
import { ResolutionResolver } from './report.js';

export const RESOLUTION_RESOLVERS = [ResolutionResolver, CaseResolver, CasePageResolver];
