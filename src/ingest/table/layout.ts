import { hash } from 'node:crypto';
import { declarationOf, type Kind } from '../../engine/log/kinds.js';
import type { ValueType } from '../../engine/log/values.js';
import { badInput, shown } from '../../engine/refusal.js';
import { fieldNamesOf, findName, plainName, type Mapping } from './mapping.js';

/** Where a field's text comes from: fixed text and the indexes of columns, to be joined. */
export interface FieldSource {
  readonly name: string;
  readonly type: ValueType | 'attribute';
  readonly parts: readonly (string | number)[];
  readonly translations?: ReadonlyMap<string, string>;
}

/** A mapping applied to a header. */
export interface Layout {
  readonly kind: Kind;
  readonly header: readonly string[];
  readonly sources: readonly FieldSource[];
  /** A digest of what gives the cells their meaning. Zone, formats and translations are not part of it. */
  readonly recipe: string;
}

const PLACEHOLDER = /\{([^{}]+)\}/;

/** The plain names of the columns that a mapping would use. */
export function columnsWanted({ kind, columns, constants }: Mapping): Set<string> {
  const mapped = [...columns.values()].flatMap((text) => [text, ...text.split(PLACEHOLDER).filter(isOdd)]);
  const others = fieldNamesOf(kind).filter((name) => !columns.has(name) && !constants.has(name));
  return new Set([...mapped, ...others].map(plainName));
}

/** A refusal has `extensions.misfit` when the header lacks a column. */
export function layOut(mapping: Mapping, header: readonly string[]): Layout {
  const { kind, columns, constants, translations } = mapping;
  const { fields } = declarationOf(kind);
  const fieldNames = fieldNamesOf(kind);
  const named = header.filter((name) => name !== '');
  const has = `The file's columns are ${named.slice(0, 100).map(shown).join(', ')}.`;
  const sources: FieldSource[] = [];
  const add = (name: string, type: FieldSource['type'], parts: FieldSource['parts']) =>
    sources.push({ name, type, parts, translations: translations.get(plainName(name)) });
  const typeOf = (name: string) =>
    name === 'id' ? 'id' : fieldNames.includes(name) ? fields[name].type : 'attribute';

  for (const [name, text] of columns) {
    const column = (wanted: string) => {
      const index = findColumn(header, wanted);
      if (index === undefined)
        throw badInput(`--map ${name}: there is no column ${shown(wanted)}. ${has}`, { misfit: true });
      return index;
    };
    const isTemplate = findColumn(header, text) === undefined && PLACEHOLDER.test(text);
    const parts = isTemplate ? text.split(PLACEHOLDER) : ['', text];
    add(
      name,
      typeOf(name),
      parts.map((part, nth) => (isOdd(part, nth) ? column(part) : part)).filter(isPart),
    );
  }
  for (const [name, text] of constants) add(name, typeOf(name), [text]);

  const missing = [];
  for (const name of fieldNames.filter((each) => !columns.has(each) && !constants.has(each))) {
    const index = findColumn(header, name);
    if (index !== undefined) add(name, fields[name].type, [index]);
    else if (fields[name].required) missing.push(name);
  }
  if (missing.length > 0) {
    throw badInput(
      `${kind} needs a column for ${missing.join(' and ')}. ${has} ` +
        `Name one with --map ${missing[0]}=Column, or give every row a value with --set ${missing[0]}=VALUE.`,
      { misfit: true },
    );
  }
  if (kind === 'describe') {
    const used = new Set(sources.flatMap(({ parts }) => parts));
    const given = [...columns.keys(), ...constants.keys()].filter((name) => name !== 'id');
    for (const [index, name] of header.entries()) {
      if (name === '' || used.has(index) || findName(given, name)) continue;
      // Material and MATERIAL are headings for `material`, but fitType was meant as it is written.
      add(/^\p{Ll}/u.test(name) ? name : name.toLowerCase(), 'attribute', [index]);
    }
  }
  const translated = new Set(sources.map(({ name }) => plainName(name)));
  for (const name of translations.keys()) {
    if (!translated.has(name)) throw badInput(`--value ${name}: no column gives that field. ${has}`);
  }

  // Sorted, so that neither the order of the options nor that of the columns changes an event or its id.
  sources.sort((a, b) => compareNames(a.name, b.name));
  const meaning = sources.map(({ name, parts }) => [
    plainName(name),
    parts.map((part) => (typeof part === 'number' ? [plainName(header[part])] : part)),
  ]);
  return { kind, header, sources, recipe: hash('sha256', JSON.stringify([kind, meaning]), 'hex') };
}

export function compareNames(a: string, b: string): number {
  const [first, second] = [plainName(a), plainName(b)];
  return Number(first > second) - Number(first < second);
}

function findColumn(header: readonly string[], wanted: string): number | undefined {
  const alike = [...header.keys()].filter((index) => plainName(header[index]) === plainName(wanted));
  const exact = alike.filter((index) => header[index] === wanted);
  if (exact.length === 1) return exact[0];
  if (alike.length <= 1) return alike[0];
  const places = alike.map((index) => index + 1).join(' and ');
  throw badInput(`Columns ${places} could each be ${shown(wanted)}; rename all but one.`);
}

/** Splitting a template leaves the names of its columns at the odd places. */
const isOdd = (_part: string, nth: number) => nth % 2 === 1;
const isPart = (part: string | number) => part !== '';
