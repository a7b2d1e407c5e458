import { after, type MaybeAsync } from '../../maybe-async.js';
import { inEffect, weightOf, type Block } from '../blocks/block.js';
import { codesUpTo, Dictionary, type Codes, type NumberColumn, type TextColumn } from '../blocks/columns.js';
import { effectTest, type BlockSource, type RowTest } from '../blocks/source.js';
import { attributeTable } from '../blocks/tables.js';
import type { Span } from '../blocks/versions.js';
import type { AttributeName } from '../case.js';

interface Described {
  readonly block: Block;
  readonly keys: NumberColumn;
  readonly values: TextColumn;
  readonly counts: RowTest | undefined;
}

/** Joins one attribute, as it stood at the source's position, to blocks of cases. One serves one request. */
export class AttributeJoin {
  readonly #blocks: readonly Block[];
  readonly #changes = new Map<string, Promise<Float64Array>>();
  #described?: Promise<Described[]>;
  /** The last position at which the attribute changed for any key. */
  readonly #latest: number;

  constructor(
    private readonly source: BlockSource,
    private readonly attribute: AttributeName,
  ) {
    this.#blocks = source.blocks(attributeTable(attribute));
    this.#latest = this.#blocks.reduce((latest, block) => Math.max(latest, block.latest), 0);
  }

  /** Each case's value of the attribute, or its own `given` label where it has one. */
  async labels(cases: Block, given?: TextColumn): Promise<TextColumn> {
    if (this.#latest === 0 || given?.values.includes(null) === false) {
      return given ?? { values: [null], codes: new Uint8Array(cases.rows) };
    }
    this.#described ??= this.#read();
    const [mentioned, described] = await Promise.all([
      this.source.column(cases, this.attribute.subject),
      this.#described,
    ]);
    const dictionary = new Dictionary<string | null>([null]);
    const codeOfKey = new Int32Array(mentioned.keys.length);
    for (const each of described) addCodes(codeOfKey, mentioned.keys, each, dictionary);
    const codeOfGiven = given?.values.map((value) => dictionary.codeOf(value));
    const codes = codesUpTo(dictionary.values.length - 1, cases.rows);
    fillKnown(codes, codeOfKey, mentioned.codes);
    if (codeOfGiven?.some((code) => code > 0)) fillKnown(codes, Int32Array.from(codeOfGiven), given!.codes);
    return { values: dictionary.values, codes };
  }

  /** False when the attribute changed within a span for no key that these cases mention. */
  mayHaveChanged(cases: Block, span: Span): MaybeAsync<boolean> {
    if (span.upTo > this.source.reach) return true;
    if (this.#latest <= span.after) return false;
    const name = `${span.after} ${span.upTo}`;
    if (!this.#changes.has(name)) this.#changes.set(name, this.#changedKeys(span));
    return this.#changes
      .get(name)!
      .then(
        (codes) =>
          codes.length > 0 &&
          after(
            this.source.column(cases, this.attribute.subject),
            ({ keys }) => matches(keys, { base: 0, codes }).length > 0,
          ),
      );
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

  async #changedKeys({ after, upTo }: Span): Promise<Float64Array> {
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

/** Versions that have ended cancel out, which leaves each key the code of the one in effect, or 0 for null. */
function addCodes(
  codeOfKey: Int32Array,
  mentioned: Codes,
  { block, keys, values, counts }: Described,
  dictionary: Dictionary<string | null>,
): void {
  const pairs = matches(mentioned, keys);
  const weight = weightOf(block);
  const recoded: number[] = [];
  for (let at = 0; at < pairs.length; at += 2) {
    const row = pairs[at + 1];
    if (counts && !counts(row)) continue;
    const value = values.codes[row];
    codeOfKey[pairs[at]] += weight * (recoded[value] ??= dictionary.codeOf(values.values[value]));
  }
}

/** Gives each row the code that its own code maps to, unless that is 0. */
function fillKnown(codes: Codes, mapping: Int32Array, own: Codes): void {
  for (let row = 0; row < codes.length; row++) {
    const code = mapping[own[row]];
    if (code !== 0) codes[row] = code;
  }
}

/** Pairs, one after another, of a place among some sorted keys and a row of a sorted column that holds that key. */
function matches(keys: Codes, { base, codes }: NumberColumn): number[] {
  const pairs: number[] = [];
  let key = 0;
  let row = 0;
  while (key < keys.length && row < codes.length) {
    const code = keys[key] - base;
    if (code < codes[row]) key = seek(keys, key, base + codes[row]);
    else if (code > codes[row]) row = seek(codes, row, code);
    else pairs.push(key, row++);
  }
  return pairs;
}

/** The first place after `from` that holds `value` or more. Doubling strides keep a near one cheap. */
function seek(sorted: Codes, from: number, value: number): number {
  let stride = 1;
  for (; from + stride < sorted.length && sorted[from + stride] < value; stride *= 2) from += stride;
  for (stride >>= 1; stride > 0; stride >>= 1) {
    if (from + stride < sorted.length && sorted[from + stride] < value) from += stride;
  }
  return from + 1;
}
