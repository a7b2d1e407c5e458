import { useState } from 'react';
import { go, useAddress } from '../../address';
import { useQuery } from '../../api/use-query';
import { words } from '../../format';
import { Chips, Field, Form, Group, labelled, Select } from '../../ui/fields';
import { Notice } from '../../ui/notice';
import { Panel } from '../../ui/panel';
import { ATTRIBUTE_SUBJECTS, attributeOf, dimensionName, DIMENSIONS, isDimension } from './dimensions';
import { MEASURE_NAMES, MEASURES, PivotTable } from './pivot-table';
import { PIVOT, type Filter, type Question } from './queries';

export function Pivot({ question, onNarrow }: { question: Question; onNarrow: (filters: Filter[]) => void }) {
  const address = useAddress();
  const listed = address.list('by');
  const rows = listed.length === 0 ? ['PROBLEM_CATEGORY'] : [...new Set(listed.filter(isDimension))];
  const unused = DIMENSIONS.filter((each) => !rows.includes(each));
  const across = address.oneOf('across', unused);
  const measure = address.oneOf('measure', MEASURE_NAMES) ?? 'rate';
  const setRows = (by: string[]) => go({ by: by.length > 0 ? by : 'none' });

  const pivot = useQuery(PIVOT, {
    ...question,
    dim: [...rows.filter((each) => !attributeOf(each)), ...(across ? [across] : [])],
    byAttribute: rows.flatMap((each) => attributeOf(each) ?? []),
  });
  const controls = (
    <div className="toolbar">
      {rows.length > 0 && (
        <Group label="Rows">
          <Chips items={rows} name={dimensionName} onChange={setRows} />
        </Group>
      )}
      <AddDimension unused={unused} onAdd={(dimension) => setRows([...rows, dimension])} />
      <Select
        label="Columns"
        options={[['', 'Every measure'], ...labelled(unused, words)]}
        value={across ?? ''}
        onChange={(across) => go({ across })}
      />
      {across && (
        <Select
          label="Measure"
          options={labelled(MEASURE_NAMES, (name) => MEASURES[name].title)}
          value={measure}
          onChange={(measure) => go({ measure })}
        />
      )}
    </div>
  );
  return (
    <Panel
      title="Pivot"
      note="Choose a value to narrow the whole report to it"
      query={pivot}
      controls={controls}
    >
      {({ resolutionRate: { groups } }, { dim, byAttribute }) =>
        groups.length === 0 ? (
          <Notice title="No cases" />
        ) : (
          <PivotTable
            dimensions={[...dim, ...byAttribute.map(({ subject, name }) => `${subject}.${name}`)]}
            {...{ groups, across, measure, onNarrow }}
          />
        )
      }
    </Panel>
  );
}

/** A subject stands for one of its attributes, whose name is then asked for. */
function AddDimension({ unused, onAdd }: { unused: string[]; onAdd: (dimension: string) => void }) {
  const [prefix, setPrefix] = useState('');
  const [name, setName] = useState('');
  const attributes = ATTRIBUTE_SUBJECTS.map((each) => [`${each}.`, `${words(each)}’s attribute…`] as const);
  const add = (dimension: string) => {
    setPrefix('');
    setName('');
    if (dimension) onAdd(dimension);
  };
  return (
    <Form className="toolbar" onSubmit={() => add(prefix + name)}>
      <Select
        label="Add rows"
        options={[['', 'Choose…'], ...labelled(unused, words), ...attributes]}
        value={prefix}
        onChange={(chosen) => (chosen.endsWith('.') ? setPrefix(chosen) : add(chosen))}
      />
      {prefix && (
        <>
          <Field label="Attribute name">
            <input className="short" required value={name} onChange={({ target }) => setName(target.value)} />
          </Field>
          <button>Add</button>
        </>
      )}
    </Form>
  );
}
