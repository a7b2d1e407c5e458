import { declarationOf, KIND_NAMES, type Kind } from '../../engine/log/kinds.js';
import { badInput, shown } from '../../engine/refusal.js';

/** How to read a table, as the command's options say it. */
export interface TableOptions {
  readonly as?: string;
  readonly map?: readonly string[];
  readonly set?: readonly string[];
  readonly value?: readonly string[];
  readonly null?: readonly string[];
  readonly timeZone?: string;
  readonly dateFormat?: string;
  readonly decimal?: 'point' | 'comma';
  readonly delimiter?: string;
  readonly sheet?: string;
}

/** Each map is by field. For `describe`, a name that is not a field is an attribute's. */
export interface Mapping {
  readonly kind: Kind;
  /** A column's name, or a template of several. */
  readonly columns: ReadonlyMap<string, string>;
  readonly constants: ReadonlyMap<string, string>;
  /** By the field's plain name. */
  readonly translations: ReadonlyMap<string, ReadonlyMap<string, string>>;
}

/** A name without what people vary: case, spaces, hyphens and underscores. */
export const plainName = (name: string): string =>
  name
    .normalize()
    .toLowerCase()
    .replace(/[\s_-]/g, '');

export const findName = <Name extends string>(names: readonly Name[], given: string): Name | undefined =>
  names.find((name) => plainName(name) === plainName(given));

/** The fields that a table can fill. The attributes of `describe` are columns of their own. */
export const fieldNamesOf = (kind: Kind): string[] =>
  Object.keys(declarationOf(kind).fields).filter((name) => name !== 'attributes');

export function parseKind(given: string | undefined): Kind {
  const kind = findName(KIND_NAMES, given ?? '');
  if (kind) return kind;
  const fault = given === undefined ? 'Say what the rows are' : `${shown(given)} is not a kind of event`;
  throw badInput(`${fault}: give --as with one of ${KIND_NAMES.join(', ')}.`);
}

export function parseMapping(options: TableOptions): Mapping {
  const kind = parseKind(options.as);
  const fields = ['id', ...fieldNamesOf(kind)];
  function parts(option: string, given: string, form: RegExp, example: string): string[] {
    const [, name, ...rest] = form.exec(given)?.map((part) => part.trim()) ?? [];
    if (!name)
      throw badInput(`${option} ${shown(given)} cannot be read; write it like ${option} ${example}.`);
    const field = findName(fields, name) ?? (kind === 'describe' ? name : undefined);
    if (field) return [field, ...rest];
    throw badInput(
      `${option}: ${shown(name)} is not a field of ${kind}; its fields are ${fields.join(', ')}.`,
    );
  }

  const columns = new Map<string, string>();
  const constants = new Map<string, string>();
  function assign(target: Map<string, string>, [field, text]: string[]): void {
    if (columns.has(field) || constants.has(field)) {
      throw badInput(`${field} is given twice; use one --map or --set for each field.`);
    }
    target.set(field, text);
  }
  for (const each of options.map ?? []) assign(columns, parts('--map', each, /^(.*?)=(.+)$/s, 'sku=Code'));
  for (const each of options.set ?? []) assign(constants, parts('--set', each, /^(.*?)=(.*)$/s, 'to=sold'));
  if (constants.has('id')) throw badInput('--set id would give every row the same id; use --map id=Column.');

  const translations = new Map<string, Map<string, string>>();
  for (const each of options.value ?? []) {
    const [field, from, to] = parts('--value', each, /^(.*?):(.*)=(.*)$/s, 'handler:Bot=ROBOT');
    const name = plainName(field);
    translations.set(name, (translations.get(name) ?? new Map<string, string>()).set(from, to));
  }
  return { kind, columns, constants, translations };
}
