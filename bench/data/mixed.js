import { formatInstant } from '../../dist/engine/time/instant.js';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
const DAYS = 14;
const [SKUS, SHOPPERS, LOCATIONS] = [20_000, 500, 200];

export const sku = (random) => `sku-${random.skewed(SKUS)}`;
const shopper = (random) => `shopper-${random.integer(1, SHOPPERS)}`;
const place = (n) => ({ latitude: 45 + (n % 20) / 10, longitude: 9 + Math.floor(n / 20) / 10 });
const day = (ms) => formatInstant(ms).slice(0, 10);

/** A business that uses all four domains, over the last two weeks. One event in five arrives days late. */
export class MixedBusiness {
  #serial = 0;

  constructor(random) {
    this.random = random;
  }

  *history(count) {
    for (let n = 0; n < LOCATIONS; n++) yield this.#event('location', { location: `site-${n}`, ...place(n) });
    while (this.#serial < count) yield* this.happening(this.#pastMs());
  }

  /** The events of one thing that happens. */
  happening(atMs = this.random.chance(0.2) ? this.#pastMs() : Date.now()) {
    const { random } = this;
    const at = (minutes = 0) => formatInstant(atMs - minutes * MINUTE_MS);
    const name = `n${this.#serial}`;
    const choice = random.next();
    if (choice < 0.7)
      return [this.#event('stockMove', { sku: sku(random), at: at(), quantity: random.pick([-2, -1, 3]) })];
    if (choice < 0.72) return [this.#event('void', { event: `e${random.integer(LOCATIONS, this.#serial)}` })];
    if (choice < 0.84)
      return [this.#event('order', { shopper: shopper(random), order: name, start: at(40), end: at() })];
    if (choice < 0.98) {
      const region = `region-${random.integer(1, 8)}`;
      return [
        this.#event('message', { case: name, at: at(9), handler: 'ROBOT', region }),
        this.#event('message', {
          case: name,
          at: at(),
          handler: random.pick(['ROBOT', 'HUMAN']),
          outcome: 'RESOLVED',
        }),
      ];
    }
    const site = random.integer(0, LOCATIONS - 1);
    const near = (degrees) => degrees + random.normal(0, 0.0002);
    const { latitude, longitude } = place(site);
    return [
      this.#event('stop', { shipment: name, location: `site-${site}`, sequence: 1 }),
      ...[25, 20, 15, 10, 5, 0].map((minutes) =>
        this.#event('ping', {
          shipment: name,
          at: at(minutes),
          latitude: near(latitude),
          longitude: near(longitude),
        }),
      ),
    ];
  }

  question() {
    const { random } = this;
    const choice = random.next();
    const ask = (parameters, field, variables) => ({
      query: `query (${parameters}) { ${field} }`,
      variables,
    });
    const atMs = this.#pastMs();
    if (choice < 0.7) {
      const variables = { sku: sku(random), at: random.chance(0.5) ? formatInstant(atMs) : null };
      return ask('$sku: ID!, $at: Instant', 'inventory(sku: $sku, at: $at) { available }', variables);
    }
    if (choice < 0.75) {
      const skus = Array.from({ length: 50 }, () => sku(random));
      return ask('$skus: [ID!]!', 'inventories(skus: $skus) { available }', { skus });
    }
    if (choice < 0.76) {
      // A new document each time, which the caches of operations must not keep for ever.
      return { query: `{ inventory(sku: "${sku(random)}", at: "${formatInstant(atMs)}") { available } }` };
    }
    if (choice < 0.93) {
      const field = 'saturation(shopper: $shopper, date: $date) { saturation }';
      return ask('$shopper: ID!, $date: LocalDate!', field, { shopper: shopper(random), date: day(atMs) });
    }
    if (choice < 0.99) {
      const location = `site-${random.integer(0, LOCATIONS - 1)}`;
      return ask('$location: ID!', 'geofence(location: $location) { status }', { location });
    }
    const field = 'resolutionRate(dim: [REGION], range: $range) { groups { rate } }';
    return ask('$range: Range!', field, { range: this.someDay() });
  }

  someDay() {
    const atMs = this.#pastMs();
    return { from: day(atMs), to: day(atMs + DAY_MS) };
  }

  #pastMs() {
    return Date.now() - this.random.integer(0, DAYS * DAY_MS);
  }

  #event(kind, body) {
    return { id: `e${this.#serial++}`, [kind]: body };
  }
}
