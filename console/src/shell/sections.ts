import { lazy, type ComponentType } from 'react';
import type { Scope } from '../api/session';
import type { IconName } from '../ui/icon';
import { ExportsView } from '../views/exports/exports-view';
import { EvaluationView } from '../views/geofence/evaluation-view';
import { FenceView } from '../views/geofence/fence-view';
import { CatalogueView } from '../views/inventory/catalogue-view';
import { StockView } from '../views/inventory/stock-view';
import { KeysView } from '../views/keys/keys-view';
import { CaseView } from '../views/resolution/case-view';
import { ReportView } from '../views/resolution/report-view';
import { FleetView } from '../views/saturation/fleet-view';
import { ShopperView } from '../views/saturation/shopper-view';

export interface Section {
  readonly title: string;
  readonly question: string;
  readonly icon: IconName;
  readonly scope?: Scope;
  readonly views: readonly { id: string; title: string; Component: ComponentType }[];
}

export const SECTIONS: readonly Section[] = [
  {
    title: 'Inventory',
    question: 'What was in stock at any instant, and what did we know then?',
    icon: 'box',
    scope: 'INVENTORY_READ',
    views: [
      { id: 'stock', title: 'Stock over time', Component: StockView },
      { id: 'catalogue', title: 'Catalogue', Component: CatalogueView },
    ],
  },
  {
    title: 'Saturation',
    question: 'How much of their available time did shoppers spend on orders?',
    icon: 'clock',
    scope: 'SATURATION_READ',
    views: [
      { id: 'shopper', title: 'A shopper’s day', Component: ShopperView },
      { id: 'fleet', title: 'Fleet', Component: FleetView },
    ],
  },
  {
    title: 'Resolution',
    question: 'How many support cases were resolved, how fast, and by whom?',
    icon: 'chat',
    scope: 'RESOLUTION_READ',
    views: [
      { id: 'resolution', title: 'Report', Component: ReportView },
      { id: 'case', title: 'A case', Component: CaseView },
    ],
  },
  {
    title: 'Geofences',
    question: 'Where do vehicles really stop, whatever the address says?',
    icon: 'pin',
    scope: 'GEOFENCE_READ',
    views: [
      { id: 'fence', title: 'Map', Component: FenceView },
      { id: 'evaluation', title: 'Evaluation', Component: EvaluationView },
    ],
  },
  {
    title: 'Exports',
    question: 'Whole reports as files, each from one point in the log.',
    icon: 'download',
    scope: 'EXPORT',
    views: [{ id: 'exports', title: 'Exports', Component: ExportsView }],
  },
  {
    title: 'API keys',
    question: 'Who may read and write what.',
    icon: 'key',
    scope: 'ADMIN',
    views: [{ id: 'keys', title: 'API keys', Component: KeysView }],
  },
  {
    title: 'Explorer',
    question: 'Everything in this console comes from this API.',
    icon: 'code',
    views: [
      { id: 'explorer', title: 'Explorer', Component: lazy(() => import('../views/explorer/explorer-view')) },
    ],
  },
];
