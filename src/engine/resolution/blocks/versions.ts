import type { Fact } from '../../log/event.js';
import { addToList } from '../../map-of-lists.js';
import { labelOf, MENTIONS, summarise, type Mentioned } from '../case.js';
import { inCaseOrder, joinStretches, stretchOf, type Stretch } from '../stretch.js';
import { attributeTable, CASES, type AttributeVersion, type CaseVersion, type Version } from './tables.js';

type Recorded<K extends 'message' | 'describe'> = Omit<Fact<K>, 'kind' | 'voids'> & {
  readonly voidedBy: number | null;
};

/** Every message of a case, or every description of a mentioned key, in any order. */
export type History = { readonly key: string } & (
  | { readonly subject: 'CASE'; readonly events: Recorded<'message'>[] }
  | { readonly subject: Mentioned; readonly events: Recorded<'describe'>[] }
);

/** The positions above `after`, up to and including `upTo`. */
export interface Span {
  readonly after: number;
  readonly upTo: number;
}

export type KeyNumbers = (subject: Mentioned, key: string) => number;

/** By table, every version that began or ended within a span, given the histories of the keys it touches. */
export function versionsWithin(
  histories: Iterable<History>,
  span: Span,
  numberOf: KeyNumbers,
): Map<string, Version[]> {
  const tables = new Map<string, Version[]>();
  const add = (table: string, version: Version) => {
    addToList(tables, table, version);
  };
  for (const { subject, key, events } of histories) {
    if (subject === 'CASE') {
      for (const version of caseVersions(key, events, span, numberOf)) add(CASES, version);
      continue;
    }
    for (const [name, settings] of settingsByName(events)) {
      const latest = new Reduction<string | null>(settings.length, (_earlier, later) => later);
      walk(
        settings,
        span,
        latest,
        (index) => settings[index].value,
        (value, since, until, sign) => {
          if (value === null) return;
          const version: AttributeVersion = { since, until, sign, key: numberOf(subject, key), value };
          add(attributeTable({ subject, name }), version);
        },
      );
    }
  }
  return tables;
}

/** Every key whose number these histories need, with room for that number. */
export function keysMentioned(histories: Iterable<History>): Map<Mentioned, Map<string, number>> {
  const subjects = Object.keys(MENTIONS) as Mentioned[];
  const numbers = new Map(subjects.map((subject) => [subject, new Map<string, number>()]));
  for (const { subject, key, events } of histories) {
    if (subject !== 'CASE') {
      numbers.get(subject)!.set(key, 0);
      continue;
    }
    for (const [mentioned, keys] of numbers) {
      for (const { body } of events) if (body[MENTIONS[mentioned]]) keys.set(body[MENTIONS[mentioned]]!, 0);
    }
  }
  return numbers;
}

function caseVersions(id: string, events: Recorded<'message'>[], span: Span, numberOf: KeyNumbers) {
  const messages = events.toSorted(inCaseOrder);
  const number = (subject: Mentioned, key?: string) => (key === undefined ? 0 : numberOf(subject, key));
  const versions: CaseVersion[] = [];
  const whole = new Reduction<Stretch>(messages.length, joinStretches);
  walk(
    messages,
    span,
    whole,
    (index) => stretchOf(messages[index]),
    (stretch, since, until, sign) => {
      const { labels } = stretch;
      versions.push(
        Object.assign(summarise(id, stretch), {
          since,
          until,
          sign,
          CUSTOMER: number('CUSTOMER', labels.customer),
          SELLER: number('SELLER', labels.seller),
          PRODUCT: number('PRODUCT', labels.product),
          PROBLEM: number('PROBLEM', labels.problem),
          AGENT: number('AGENT', labels.agent),
        }),
      );
    },
  );
  return versions;
}

interface Lifetime {
  readonly position: number;
  readonly voidedBy: number | null;
}

/** For each attribute, the events that gave it a value or removed it, in log order. */
function settingsByName(events: Recorded<'describe'>[]) {
  const settings = new Map<string, (Lifetime & { value: string | null })[]>();
  for (const event of events.toSorted((a, b) => a.position - b.position)) {
    const given = new Map<string, (string | null)[]>();
    for (const { name, value } of event.body.attributes) addToList(given, name, value);
    for (const [name, values] of given) {
      const setting = { position: event.position, voidedBy: event.voidedBy, value: labelOf(values) };
      addToList(settings, name, setting);
    }
  }
  return settings;
}

/** Plays the arrivals and voids of one key's events, and emits each state that began or ended in the span. */
function walk<State>(
  events: readonly Lifetime[],
  { after, upTo }: Span,
  reduction: Reduction<State>,
  stateOf: (index: number) => State,
  emit: (state: State, since: number, until: number, sign: number) => void,
): void {
  const changes: { position: number; index: number; arrives: boolean }[] = [];
  events.forEach(({ position, voidedBy }, index) => {
    if (position > upTo || (voidedBy !== null && voidedBy < position)) return;
    changes.push({ position, index, arrives: true });
    if (voidedBy !== null && voidedBy <= upTo) changes.push({ position: voidedBy, index, arrives: false });
  });
  changes.sort((a, b) => a.position - b.position);
  changes.forEach(({ position: since, index, arrives }, step) => {
    reduction.set(index, arrives ? stateOf(index) : undefined);
    const until = step + 1 < changes.length ? changes[step + 1].position : 0;
    if (since <= after && until <= after) return;
    const state = reduction.total();
    if (state !== undefined) emit(state, since, until, Number(since > after) - Number(until > 0));
  });
}

/** The join of a row of slots, any of which may be empty, kept as a tree that is mended only when read. */
class Reduction<State> {
  readonly #nodes: (State | undefined)[];
  readonly #stale: boolean[];
  readonly #slots: number;

  constructor(
    slots: number,
    private readonly join: (earlier: State, later: State) => State,
  ) {
    this.#slots = 1 << (32 - Math.clz32(Math.max(slots, 1) - 1));
    this.#nodes = new Array<State | undefined>(2 * this.#slots);
    this.#stale = new Array<boolean>(this.#slots);
  }

  set(slot: number, state: State | undefined): void {
    this.#nodes[this.#slots + slot] = state;
    for (let node = (this.#slots + slot) >> 1; node > 0; node >>= 1) this.#stale[node] = true;
  }

  total(node = 1): State | undefined {
    if (node < this.#slots && this.#stale[node]) {
      const earlier = this.total(2 * node);
      const later = this.total(2 * node + 1);
      this.#nodes[node] =
        earlier === undefined ? later : later === undefined ? earlier : this.join(earlier, later);
      this.#stale[node] = false;
    }
    return this.#nodes[node];
  }
}
