import { go, useAddress } from '../../address';
import { Chips, Group, TextField } from '../../ui/fields';
import { Opening } from '../../ui/opening';
import { daysEnding, DaysField, daysIn, rangeOf } from '../../ui/time-fields';
import { CaseList } from './case-list';
import { dimensionName, DIMENSIONS, valueName } from './dimensions';
import { Durations, Routes } from './distributions';
import { Pivot } from './pivot';
import { findCases, NO_CASES, type Filter, type Question } from './queries';
import { Trend } from './trend';

export const ReportView = () => (
  <Opening find={findCases} lacking={NO_CASES}>
    {({ lastDay }) => <Report lastDay={lastDay} />}
  </Opening>
);

function Report({ lastDay }: { lastDay: string }) {
  const address = useAddress();
  const days = daysIn(address, daysEnding(lastDay, 28));
  const where = address.json<Filter>(
    'where',
    (filter) => DIMENSIONS.includes(filter.dim!) && filter.in!.every((value) => value !== ''),
  );
  const rules = {
    maxTransfers: address.number('transfers'),
    assumeResolvedAfterMinutes: address.number('silence'),
  };
  const question: Question = { range: rangeOf(days), where, rules };
  const setFilters = (filters: Filter[]) => go({ where: filters.map((filter) => JSON.stringify(filter)) });
  const narrow = (filters: Filter[]) =>
    setFilters([...where.filter(({ dim }) => !filters.some((filter) => filter.dim === dim)), ...filters]);

  return (
    <>
      <div className="toolbar">
        <DaysField value={days} />
        <TextField
          type="number"
          label="Most transfers for one-time"
          placeholder="1"
          value={address.text('transfers')}
          onChange={(transfers) => go({ transfers })}
        />
        <TextField
          type="number"
          label="Resolved after silent minutes"
          placeholder="Never"
          value={address.text('silence')}
          onChange={(silence) => go({ silence })}
        />
        {where.length > 0 && (
          <Group label="Only">
            <Chips items={where} name={filterName} onChange={setFilters} />
          </Group>
        )}
      </div>
      <Trend question={question} days={days} />
      <div className="columns">
        <Durations question={question} />
        <Routes question={question} onNarrow={narrow} />
      </div>
      <Pivot question={question} onNarrow={narrow} />
      <CaseList question={question} />
    </>
  );
}

const filterName = (filter: Filter) =>
  `${dimensionName(filter.dim)}: ${filter.in.map((value) => valueName(filter.dim, value)).join(', ')}`;
