import { useId, useState } from 'react';
import { go, linkTo, useAddress } from '../../address';
import { ask } from '../../api/client';
import { useQuery } from '../../api/use-query';
import { counted, greatest, iso, number, second } from '../../format';
import { Chips, Field, Form, labelled, Segments, Select, Suggestions, TextField } from '../../ui/fields';
import { Meter } from '../../ui/figures';
import { Notice } from '../../ui/notice';
import { Opening } from '../../ui/opening';
import { Panel } from '../../ui/panel';
import { Pager, Table, usePaging } from '../../ui/table';
import { InstantField } from '../../ui/time-fields';
import { CATALOGUE, NO_STOCK, type Attribute, type Entry, type Filter } from './queries';

const SHOWING = { in: 'In stock', out: 'Out of stock', all: 'All' };
const SHOWING_NAMES = Object.keys(SHOWING) as (keyof typeof SHOWING)[];

interface Condition extends Attribute {
  readonly test: 'in' | 'notIn';
}

export const CatalogueView = () => (
  <Opening find={sampleAttributes} lacking={NO_STOCK}>
    {(sample) => <Catalogue sample={sample} />}
  </Opening>
);

function Catalogue({ sample }: { sample: Attribute[] }) {
  const address = useAddress();
  const [openedMs] = useState(Date.now);
  const atMs = address.instant('at');
  const at = iso(atMs);
  const location = address.text('location');
  const showing = address.oneOf('show', SHOWING_NAMES) ?? 'in';
  const conditions = address.json<Condition>(
    'where',
    ({ name, value, test }) => !!name && !!value && (test === 'in' || test === 'notIn'),
  );
  const setConditions = (all: Condition[]) =>
    go({ where: [...new Set(all.map((each) => JSON.stringify(each)))] });

  const inStock = showing === 'all' ? undefined : showing === 'in';
  const question = { at, location, inStock, where: filtersOf(conditions) };
  const paging = usePaging(question);
  const catalogue = useQuery(CATALOGUE, { ...question, after: paging.after });
  const seen = [
    ...sample,
    ...(catalogue.value?.data.catalogue.nodes.flatMap((each) => each.attributes) ?? []),
  ];

  return (
    <>
      <div className="toolbar">
        <InstantField
          label="Stock at"
          value={atMs}
          standardMs={openedMs}
          onChange={(ms) => go({ at: iso(ms) })}
        />
        <TextField
          label="Location"
          placeholder="All"
          value={location}
          onChange={(location) => go({ location })}
        />
        <Segments
          label="Show"
          options={labelled(SHOWING_NAMES, (name) => SHOWING[name])}
          value={showing}
          onChange={(show) => go({ show })}
        />
      </div>
      <Panel
        title="SKUs"
        note={`${SHOWING[showing]}, ${at ? `at ${second(at)}` : 'now'}`}
        query={catalogue}
        height={480}
        controls={
          seen.length > 0 && <ConditionForm seen={seen} conditions={conditions} onChange={setConditions} />
        }
      >
        {({ catalogue: page }) =>
          page.nodes.length === 0 ? (
            <Notice title="No SKU matches">Try another instant, or fewer conditions.</Notice>
          ) : (
            <>
              <Entries entries={page.nodes} linkOf={(sku) => linkTo('stock', { sku, at, location })} />
              <Pager paging={paging} page={page} total={counted(page.totalCount, 'SKU')} />
            </>
          )
        }
      </Panel>
    </>
  );
}

function Entries({ entries, linkOf }: { entries: Entry[]; linkOf: (sku: string) => string }) {
  const most = greatest(entries, ({ available }) => available, 1);
  return (
    <Table
      rows={entries}
      columns={[
        { title: 'SKU', cell: ({ sku }) => <a href={linkOf(sku)}>{sku}</a> },
        ...namesIn(entries.flatMap(({ attributes }) => attributes)).map((name) => ({
          title: name,
          minor: true,
          cell: ({ attributes }: Entry) => valuesIn(attributes, name).join(', '),
        })),
        {
          title: 'Available',
          numeric: true,
          cell: ({ available }) => <Meter share={Math.max(0, available) / most} text={number(available)} />,
        },
      ]}
    />
  );
}

function ConditionForm(props: {
  seen: Attribute[];
  conditions: Condition[];
  onChange: (all: Condition[]) => void;
}) {
  const { seen, conditions, onChange } = props;
  const names = namesIn(seen);
  const [draft, setDraft] = useState<Condition>({ name: names[0], test: 'notIn', value: '' });
  const list = useId();
  const values = valuesIn(seen, draft.name);
  const add = () => {
    onChange([...conditions, draft]);
    setDraft({ ...draft, value: '' });
  };
  return (
    <Form className="toolbar" onSubmit={add}>
      <Select
        label="Attribute"
        options={labelled(names, String)}
        value={draft.name}
        onChange={(name) => setDraft({ ...draft, name, value: '' })}
      />
      <Select<Condition['test']>
        label="Test"
        options={labelled(['notIn', 'in'], testName)}
        value={draft.test}
        onChange={(test) => setDraft({ ...draft, test })}
      />
      <Field label="Value">
        <input
          required
          list={list}
          placeholder={values[0] && `such as ${values[0]}`}
          value={draft.value}
          onChange={({ target }) => setDraft({ ...draft, value: target.value })}
        />
      </Field>
      <Suggestions id={list} values={values} />
      <button>Add condition</button>
      <Chips
        items={conditions}
        name={({ name, test, value }) => `${name} ${testName(test)} ${value}`}
        onChange={onChange}
      />
    </Form>
  );
}

const testName = (test: Condition['test']) => (test === 'in' ? 'is' : 'is not');
const namesIn = (attributes: Attribute[]) => [...new Set(attributes.map(({ name }) => name))].sort();
const valuesIn = (attributes: Attribute[], name: string) =>
  [...new Set(attributes.filter((each) => each.name === name).map(({ value }) => value))].sort();

/** Several values wanted for one attribute are alternatives. */
function filtersOf(conditions: Condition[]): Filter[] {
  return (['in', 'notIn'] as const).flatMap((test) => {
    const tested = conditions.filter((condition) => condition.test === test);
    return namesIn(tested).map((name) => ({ name, [test]: valuesIn(tested, name) }));
  });
}

/** The attributes of the first SKUs, to suggest conditions from. */
async function sampleAttributes(): Promise<Attribute[] | null> {
  const { catalogue } = await ask<{ catalogue: { nodes: Entry[] } }>(
    '{ catalogue(first: 100) { nodes { attributes { name value } } } }',
  );
  return catalogue.nodes.length > 0 ? catalogue.nodes.flatMap(({ attributes }) => attributes) : null;
}
