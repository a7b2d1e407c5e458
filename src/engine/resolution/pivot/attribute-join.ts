import { countUpTo } from '../../bisect.js';
import { inEffect, weightOf, type Block } from '../blocks/block.js';
import { codesUpTo, Dictionary, type Codes, type NumberColumn, type TextColumn } from '../blocks/columns.js';
import { effectTest, rowsBelow, type BlockSource } from '../blocks/source.js';
import { attributeTable } from '../blocks/tables.js';
import type { AttributeName } from '../case.js';

interface Described {
  readonly block: Block;
  readonly keys: NumberColumn;
  readonly values: TextColumn;
  readonly counts: ((row: number) => boolean) | undefined;
}

/** Joins one attribute, as it stood at the source's position, to blocks of cases. One serves one request. */
export class AttributeJoin {
  readonly #blocks: readonly Block[];
  readonly #changes = new Map<string, Promise<Float64Array>>();
  #described?: Promise<Described[]>;
  /** The last position at which the attribute changed for any key. */
  readonly latest: number;

  constructor(
    private readonly source: BlockSource,
    private readonly attribute: AttributeName,
  ) {
    this.#blocks = source.blocks(attributeTable(attribute));
    this.latest = this.#blocks.reduce((latest, block) => Math.max(latest, block.latest), 0);
  }

  /** Each case's value of the attribute, or its own `given` label where it has one. */
  async labels(cases: Block, given?: TextColumn): Promise<TextColumn> {
    if (this.latest === 0 || given?.values.includes(null) === false) {
      return given ?? { values: [null], codes: new Uint8Array(cases.rows) };
    }
    this.#described ??= this.#read();
    const [mentioned, described] = await Promise.all([
      this.source.column(cases, this.attribute.subject),
      this.#described,
    ]);
    const dictionary = new Dictionary<string | null>([null]);
    // Versions that have ended cancel out, which leaves the code of the one in effect, or 0 for null.
    const codeOfKey = new Int32Array(mentioned.keys.length);
    for (const { block, keys, values, counts } of described) {
      const weight = weightOf(block);
      forEachMatch(mentioned.keys, keys, (key, row) => {
        if (!counts || counts(row))
          codeOfKey[key] += weight * dictionary.codeOf(values.values[values.codes[row]]);
      });
    }
    const codeOfGiven = given?.values.map((value) => dictionary.codeOf(value));
    const codes = codesUpTo(dictionary.values.length - 1, cases.rows);
    for (let row = 0; row < cases.rows; row++) {
      codes[row] = codeOfGiven?.[given!.codes[row]] || codeOfKey[mentioned.codes[row]];
    }
    return { values: dictionary.values, codes };
  }

  /** Whether the attribute changed for a key that these cases mention, after one position and up to another. */
  async changedFor(cases: Block, after: number, upTo: number): Promise<boolean> {
    if (this.latest <= after) return false;
    const span = `${after} ${upTo}`;
    if (!this.#changes.has(span)) this.#changes.set(span, this.#changedKeys(after, upTo));
    const codes = await this.#changes.get(span)!;
    if (codes.length === 0) return false;
    const { keys } = await this.source.column(cases, this.attribute.subject);
    let changed = false;
    forEachMatch(keys, { base: 0, codes }, () => (changed = true));
    return changed;
  }

  #read(): Promise<Described[]> {
    const { source } = this;
    const blocks = this.#blocks.filter((block) => inEffect(block, source.position) !== 'none');
    return Promise.all(
      blocks.map(async (block) => {
        const [keys, values, counts] = await Promise.all([
          source.column(block, 'key'),
          source.column(block, 'value'),
          effectTest(source, block),
        ]);
        return { block, keys, values, counts };
      }),
    );
  }

  async #changedKeys(after: number, upTo: number): Promise<Float64Array> {
    const changed: number[] = [];
    const blocks = this.#blocks.filter(({ earliest, latest }) => latest > after && earliest <= upTo);
    await Promise.all(
      blocks.map(async (block) => {
        const [keys, ...positions] = await Promise.all(
          (['key', 'since', 'until'] as const).map(async (name) => this.source.column(block, name)),
        );
        for (const { base, codes } of positions) {
          for (let row = 0; row < block.rows; row++) {
            if (base + codes[row] > after && base + codes[row] <= upTo)
              changed.push(keys.base + keys.codes[row]);
          }
        }
      }),
    );
    return Float64Array.from(changed).sort();
  }
}

/** Visits each row of a sorted column that holds one of some sorted keys, searching from the shorter side. */
function forEachMatch(keys: Codes, column: NumberColumn, visit: (key: number, row: number) => void): void {
  const { base, codes } = column;
  const from = countUpTo(keys, base + codes[0] - 1);
  const to = countUpTo(keys, base + codes[codes.length - 1]);
  if (to - from < codes.length) {
    for (let key = from; key < to; key++) {
      const code = keys[key] - base;
      for (let row = rowsBelow(column, keys[key]); row < codes.length && codes[row] === code; row++)
        visit(key, row);
    }
  } else {
    for (let row = 0; row < codes.length; row++) {
      const key = countUpTo(keys, base + codes[row], to) - 1;
      if (key >= from && keys[key] === base + codes[row]) visit(key, row);
    }
  }
}
