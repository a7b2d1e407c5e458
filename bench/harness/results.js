import { cpus, totalmem } from 'node:os';

const HEADINGS = ['Work', 'Tidemark', 'Peer', 'Ratio', 'Target', 'Met'];

/** The one table. Each row is also shown on standard error as it is measured. */
export class Results {
  #rows = [];

  /** A unit that ends in "/s" is a rate; any other is a cost, such as "ms". A ratio above 1 is our win. */
  compare({ work, ours, peer, unit, peerName, target = 1, oursNote, peerNote }) {
    const ratio = unit.endsWith('/s') ? ours / peer : peer / ours;
    const cell = (value, ...notes) => [`${figure(value)} ${unit}`, ...notes.filter(Boolean)].join(', ');
    const verdict = target === null ? ['', ''] : [`${target}×`, ratio >= target ? 'yes' : '**no**'];
    this.#add([work, cell(ours, oursNote), cell(peer, peerNote, peerName), `${figure(ratio)}×`, ...verdict]);
  }

  /** A figure with no peer, held to `atMost` or `atLeast` if given. */
  figure({ work, value, unit = '', atMost, atLeast }) {
    const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
    const bound =
      atMost === undefined ? atLeast !== undefined && `≥ ${figure(atLeast)}` : `≤ ${figure(atMost)}`;
    const verdict = bound ? [`${bound} ${unit}`.trim(), met ? 'yes' : '**no**'] : ['', ''];
    this.#add([work, `${figure(value)} ${unit}`.trim(), '', '', ...verdict]);
  }

  table({ scale }) {
    const memory = Math.round(totalmem() / 2 ** 30);
    const machine = `${cpus().length} cores of ${cpus()[0].model}, ${memory} GB, Node ${process.version}, scale ${scale}.`;
    return [machine, '', ...[HEADINGS, HEADINGS.map(() => '---'), ...this.#rows].map(line)].join('\n');
  }

  #add(cells) {
    this.#rows.push(cells);
    console.error(line(cells));
  }
}

const line = (cells) => `| ${cells.join(' | ')} |`;

export const figure = (value) => value.toLocaleString('en', { maximumSignificantDigits: 3 });
