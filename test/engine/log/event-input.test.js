import { eventFromJson } from '../../../src/engine/log/event-input.js';

const at = '2026-03-02T10:00:00Z';
const move = (fields) => ({ id: '1', stockMove: { sku: 'a', at, quantity: 1, ...fields } });

test('an event is stored with its key and time apart, states normalised and defaults filled in', () => {
  expect(eventFromJson(move({ sku: 420, location: null }))).toEqual({
    id: '1',
    kind: 'stockMove',
    subject: 'SKU',
    key: '420',
    at: Date.parse(at),
    body: { quantity: 1, to: 'available' },
  });
  expect(eventFromJson(move({ from: ' On Hold ' })).body).toEqual({ quantity: 1, from: 'on hold' });
});

test.each([
  [[], '[] is not an event, such as {"id": "1", "stockMove": {...}}.'],
  [{ stockMove: move().stockMove }, 'id: it is missing; every event needs an id of its own.'],
  [
    { id: '1' },
    'it has no kind; give one of stockMove, stockCount, itemMove, order, shift, message, location, stop, ping, describe, void.',
  ],
  [{ ...move(), void: { event: 'x' } }, 'it has both stockMove and void; give each its own event.'],
  [
    move({ qty: 1 }),
    '"qty" is not a field of stockMove; its fields are sku, at, quantity, from, to, location.',
  ],
  [move({ quantity: null }), 'stockMove.quantity: it is required.'],
  [
    move({ quantity: 1.5 }),
    'stockMove.quantity: 1.5 is not a whole number between -9007199254740991 and 9007199254740991.',
  ],
  [
    move({ at: 1772445600 }),
    'stockMove.at: 1772445600 is not an instant; write it like "2026-03-29T14:05:00Z".',
  ],
  [
    move({ sku: 'a\0' }),
    'stockMove.sku: "a\\u0000" holds a NUL or half of a surrogate pair; give well-formed text.',
  ],
  [
    move({ sku: '\ud800' }),
    'stockMove.sku: "\\ud800" holds a NUL or half of a surrogate pair; give well-formed text.',
  ],
  [move({ sku: 'é'.repeat(257) }), `stockMove.sku: "${'é'.repeat(76)}... is longer than 512 bytes.`],
  [
    { id: '1', order: { shopper: 's', order: 'o', start: at, end: '2026-03-02T09:00:00Z' } },
    'order: end 2026-03-02T09:00:00.000Z is before start 2026-03-02T10:00:00.000Z.',
  ],
  [
    { id: '1', message: { case: 'c', at, handler: 'bot' } },
    'message.handler: "bot" is not one of ROBOT, HUMAN.',
  ],
])('%j is refused', (json, message) => {
  expect(() => eventFromJson(json)).toThrow(new Error(message));
});
