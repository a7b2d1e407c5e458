import { CatalogueResolver } from './catalogue.js';
import { ChangeResolver, HistoryResolver } from './over-time.js';
import { StockResolver } from './stock.js';

export const INVENTORY_RESOLVERS = [StockResolver, CatalogueResolver, ChangeResolver, HistoryResolver];
