import type { EventInput } from '../engine/log/event-input.js';
import type { Random } from '../engine/random.js';
import { clockHourAt } from '../engine/time/buckets.js';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../engine/time/instant.js';
import { DEMO_ZONE, type DemoEvent, type DemoSource } from './source.js';

const DAYS = 30;
const CUSTOMERS = 900;
const AGENTS = 8;
const SELLERS = ['atelier-nord', 'casa-lino', 'own-brand', 'pelletteria-uno'];
const REGIONS = ['Lombardy', 'Lazio', 'Emilia-Romagna', 'Veneto', 'Tuscany', 'Sicily'];
const PRODUCTS = { BLAZER: 'outerwear', PARKA: 'outerwear', DRESS: 'dresses', SHIRT: 'tops', BAG: 'bags' };

/** `robot` is the share of cases that the robot settles alone. */
const PROBLEMS = [
  { key: 'where-is-it', category: 'delivery', robot: 0.8, text: 'Where is my parcel?' },
  { key: 'wrong-size', category: 'returns', robot: 0.6, text: 'It is too small. Can I swap it?' },
  { key: 'refund-late', category: 'payments', robot: 0.3, text: 'My refund has not come.' },
  { key: 'damaged', category: 'quality', robot: 0.15, text: 'A seam came apart on the first day.' },
  { key: 'charged-twice', category: 'payments', robot: 0.1, text: 'I was charged twice.' },
];

type Emit = (arrivedMs: number, event: Omit<EventInput, 'id'>) => string;

/** A help desk where a robot answers first. The people's system exports its messages late, at times by days. */
export const resolutionDemo: DemoSource = (random, nowMs) => {
  const events: DemoEvent[] = [];
  const startMs = nowMs - DAYS * DAY_MS;
  const emit: Emit = (arrivedMs, event) => {
    const id = `support-${events.length + 1}`;
    events.push({ input: { id, ...event }, arrivedMs });
    return id;
  };
  const describe = (subject: string, key: string, values: Record<string, string>, arrivedMs = startMs) => {
    const attributes = Object.entries(values).map(([name, value]) => ({ name, value }));
    emit(arrivedMs, { describe: { subject, key, attributes } });
  };

  for (const [key, category] of Object.entries(PRODUCTS)) describe('PRODUCT', key, { category });
  for (const { key, category } of PROBLEMS) describe('PROBLEM', key, { category });
  for (let nth = 1; nth <= AGENTS; nth++)
    describe('AGENT', `agent-${nth}`, { team: nth <= 5 ? 'front' : 'experts' });
  for (const key of SELLERS) describe('SELLER', key, { kind: key === 'own-brand' ? 'own' : 'marketplace' });
  for (let nth = 1; nth <= CUSTOMERS; nth++) {
    const region = REGIONS[random.skewed(REGIONS.length)];
    describe('CUSTOMER', `customer-${nth}`, { region, tier: random.chance(0.2) ? 'gold' : 'standard' });
  }
  describe('PRODUCT', 'BLAZER', { category: 'tailoring' }, nowMs - 3 * DAY_MS);

  for (let at = startMs, nth = 1; at < nowMs; at += Math.round(random.exponential(8 * MINUTE_MS))) {
    if (clockHourAt(at, DEMO_ZONE) >= 8 || random.chance(0.15)) converse(random, emit, `case-${nth++}`, at);
  }
  return events;
};

function converse(random: Random, emit: Emit, id: string, startMs: number): void {
  const problem = PROBLEMS[random.skewed(PROBLEMS.length)];
  const agent = `agent-${random.integer(1, AGENTS)}`;
  const exportMs = random.chance(0.06) ? random.between(2, 96) * HOUR_MS : random.between(1, 5) * MINUTE_MS;
  let at = startMs;
  const say = (handler: 'ROBOT' | 'HUMAN', afterSeconds: number, text: string, more?: object) => {
    at += Math.round((0.3 * afterSeconds + random.exponential(0.7 * afterSeconds)) * SECOND_MS);
    const message = { case: id, at, handler, text, agent: handler === 'HUMAN' ? agent : undefined, ...more };
    return emit(at + (handler === 'HUMAN' ? exportMs : 300), { message });
  };
  const resolved = { outcome: 'RESOLVED' };

  const channel = ['chat', 'app', 'phone', 'email'][random.skewed(4)];
  say(channel === 'email' ? 'HUMAN' : 'ROBOT', 0, problem.text, {
    channel,
    problem: problem.key,
    product: random.pick(Object.keys(PRODUCTS)),
    seller: random.pick(SELLERS),
    customer: random.chance(0.97) ? `customer-${random.integer(1, CUSTOMERS)}` : undefined,
  });
  if (random.chance(0.04)) return;
  if (channel === 'email') {
    say('HUMAN', 3 * 3600, 'Thank you for writing. This is now put right.', resolved);
  } else if (random.chance(problem.robot)) {
    const event = say('ROBOT', 50, 'Done. The details are in your account.', resolved);
    if (random.chance(0.01)) emit(at + HOUR_MS, { void: { event, reason: 'Closed by mistake' } });
  } else if (random.chance(0.16)) {
    return void say('ROBOT', 150, 'The customer left while waiting.', { outcome: 'ABANDONED' });
  } else {
    say('HUMAN', 200, 'Hello, let me look at your order.');
    if (random.chance(0.12)) say('HUMAN', 300, 'I will call you back.', { channel: 'phone' });
    if (random.chance(0.1)) say('ROBOT', 90, 'Here is your return label.');
    say('HUMAN', 420, 'That is settled. Sorry for the trouble.', resolved);
    if (random.chance(0.5)) say('ROBOT', 600, 'This case is now closed.', resolved);
  }
  if (random.chance(0.06)) {
    say('HUMAN', 20 * 3600, 'The customer says that the problem is back.');
    if (random.chance(0.8)) say('HUMAN', 1800, 'We have sent a voucher.', resolved);
  }
}
