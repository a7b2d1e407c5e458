import { DateTime } from 'luxon';
import { signIn } from './api/secret';
import { createStore } from './store';

/** Null and the empty string remove a name. */
export type Changes = Record<string, string | number | readonly string[] | null | undefined>;

/** What a view shows, read from the address's fragment. A value that makes no sense counts as absent. */
export class Address {
  constructor(readonly params: URLSearchParams) {}

  text = (name: string) => this.params.get(name) || undefined;
  list = (name: string) => this.params.getAll(name);

  oneOf<Option extends string>(name: string, options: readonly Option[]): Option | undefined {
    return options.find((option) => option === this.text(name));
  }

  number(name: string): number | undefined {
    const value = Number(this.text(name));
    return Number.isFinite(value) ? value : undefined;
  }

  instant = (name: string) => this.time(name)?.toMillis();
  date = (name: string) => this.time(name)?.toISODate();

  /** The values that are JSON and pass the check. */
  json<Value>(name: string, check: (value: Partial<Value>) => boolean): Value[] {
    return this.list(name).flatMap((text) => {
      try {
        const value = JSON.parse(text) as Partial<Value>;
        return check(value) ? [value as Value] : [];
      } catch {
        return [];
      }
    });
  }

  private time(name: string) {
    const time = DateTime.fromISO(this.text(name) ?? '');
    return time.isValid ? time : undefined;
  }
}

/** Browsers refuse to rewrite the address many times a second. */
const REWRITE_AFTER_MS = 200;

const current = createStore(readAddress());
let rewriting: number | undefined;

addEventListener('hashchange', () => {
  clearTimeout(rewriting);
  current.set(readAddress());
});

export const useAddress = current.use;

export const linkTo = (view: string, state: Changes = {}) => `#${changed('', { view, ...state })}`;

/** Changes the address, as a step that Back undoes. */
export function go(changes: Changes): void {
  clearTimeout(rewriting);
  history.pushState(null, '', apply(changes));
}

/** Changes the address in place, for something that is being dragged or typed. */
export function adjust(changes: Changes): void {
  clearTimeout(rewriting);
  const fragment = apply(changes);
  rewriting = window.setTimeout(() => history.replaceState(null, '', fragment), REWRITE_AFTER_MS);
}

function apply(changes: Changes): string {
  const text = changed(current.get().params, changes);
  current.set(new Address(new URLSearchParams(text)));
  return `#${text}`;
}

function changed(start: URLSearchParams | string, changes: Changes): string {
  const params = new URLSearchParams(start);
  for (const [name, given] of Object.entries(changes)) {
    params.delete(name);
    for (const value of [given].flat()) if (value != null && value !== '') params.append(name, String(value));
  }
  return params.toString();
}

/** A key in the address signs in, and is taken out before it can be copied along with a link. */
function readAddress(): Address {
  const params = new URLSearchParams(location.hash.slice(1));
  const secret = params.get('key');
  if (secret !== null) {
    params.delete('key');
    history.replaceState(null, '', params.size > 0 ? `#${params.toString()}` : location.pathname);
    signIn(secret);
  }
  return new Address(params);
}
