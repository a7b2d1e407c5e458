import { forEachKeyNamed, eventFromInput } from '../../../src/engine/log/event-input.js';
import {
  draftBlocks,
  draftColumn,
  splitIntoParts,
  versionsIn,
} from '../../../src/engine/resolution/blocks/block.js';
import { packColumn, unpackColumn } from '../../../src/engine/resolution/blocks/columns.js';
import { withVersions } from '../../../src/engine/resolution/blocks/recent.js';
import { columnNames } from '../../../src/engine/resolution/blocks/tables.js';
import { versionsWithin } from '../../../src/engine/resolution/blocks/versions.js';

/** The blocks of a log with no database: some cut into parts and packed as stored ones are, some merged. */
export class MemoryTables {
  reach = 0;
  #stored = [];
  #recent = new Map();
  #kept = new Map();
  #histories = new Map();
  #numbers = new Map();

  constructor(log) {
    log.forEach((input, index) => {
      if (input.void) return;
      const event = eventFromInput(input);
      const name = `${event.subject} ${event.key}`;
      if (!this.#histories.has(name)) this.#histories.set(name, { ...event, events: [] });
      const voidedBy = log.findIndex((each) => each.void?.event === input.id) + 1 || null;
      this.#histories.get(name).events.push({ ...event, position: index + 1, voidedBy });
      forEachKeyNamed(event, (subject, key) => {
        if (!this.#numbers.has(`${subject} ${key}`)) this.#numbers.set(`${subject} ${key}`, index + 1);
      });
    });
  }

  advance(upTo, store) {
    const numberOf = (subject, key) => this.#numbers.get(`${subject} ${key}`);
    const added = versionsWithin(this.#histories.values(), { after: this.reach, upTo }, numberOf);
    this.reach = upTo;
    if (!store) return void (this.#recent = withVersions(this.#recent, added));
    for (const [table, versions] of added) {
      for (const draft of [...splitIntoParts(table, versions).values()].flatMap((part) =>
        draftBlocks(table, part),
      )) {
        const columns = columnNames(table).map((name) => unpackColumn(packColumn(draftColumn(draft, name))));
        this.#stored.push({ ...draft, versions: versionsIn(draft, columns) });
      }
    }
  }

  /** A source that keeps the blocks of this moment, and shares what it remembers with every other. */
  at(position) {
    const blocks = [...this.#stored, ...[...this.#recent.values()].flat()];
    return {
      position,
      reach: this.reach,
      blocks: (table) => blocks.filter((block) => block.table === table),
      column: draftColumn,
      recall: (block, key) => this.#kept.get(block)?.get(key),
      keep: (block, key, value) => this.#kept.set(block, new Map(this.#kept.get(block)).set(key, value)),
    };
  }
}
