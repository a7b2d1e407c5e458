import type { Query } from '../../api/use-query';
import { number } from '../../format';
import { Badge } from '../../ui/figures';
import { Notice } from '../../ui/notice';
import { Panel } from '../../ui/panel';
import { Table } from '../../ui/table';
import type { Stock } from './queries';

export const StockPlaces = ({ stock }: { stock: Query<{ inventory: Stock }> }) => (
  <Panel title="Where it was" note="By location and state, at the cursor" query={stock}>
    {({ inventory: { locations } }) =>
      locations.length === 0 ? (
        <Notice title="No stock in any state" />
      ) : (
        <Table
          maxHeight={360}
          rows={locations.flatMap(({ location, states }) => states.map((held) => ({ location, ...held })))}
          columns={[
            {
              title: 'Location',
              cell: ({ location }) => location ?? <span className="note">No location</span>,
            },
            {
              title: 'State',
              cell: ({ state }) => <Badge tone={state === 'available' ? 'accent' : 'muted'}>{state}</Badge>,
            },
            { title: 'Quantity', numeric: true, cell: ({ quantity }) => number(quantity) },
          ]}
        />
      )
    }
  </Panel>
);
