import { readFile } from 'node:fs/promises';
import { DateTime } from 'luxon';
import { FLICKERING_SKU } from '../../src/demo/inventory.js';
import { populateDemo } from '../../src/demo/populate.js';
import { DEMO_ZONE } from '../../src/demo/source.js';
import { DEFAULT_ORGANISATION, findOrganisation } from '../../src/store/organisations.js';
import { eventually } from '../support/eventually.js';
import { Client } from '../support/server.js';
import {
  addressOf,
  button,
  describeInBrowser,
  link,
  panel,
  shows,
  showsRows,
  stat,
  VIEWS,
  visit,
} from './browser.js';

const daysAgo = (days) => DateTime.now().setZone(DEMO_ZONE).minus({ days }).toISODate();
const percent = (share, digits = 0) => `${(share * 100).toFixed(digits)}%`;
const number = (value) => value.toLocaleString('en-US').replace('-', '−');

const week = { first: daysAgo(9), last: daysAgo(3) };
const WEEK = `range: { from: "${week.first}", to: "${daysAgo(2)}" }`;

describeInBrowser("the console's views of the demo", (stage) => {
  const { open } = stage;
  const ask = async (query, variables) => Object.values(await stage.server.ask(query, variables))[0];
  const availableAt = async (variables) => {
    const query = `query ($sku: ID!, $at: Instant, $knownAt: Mark) {
      inventory(sku: $sku, at: $at, knownAt: $knownAt) { available }
    }`;
    return number((await ask(query, variables)).available);
  };

  beforeAll(async () => {
    const { database } = stage.server;
    await populateDemo(database, await findOrganisation(database, DEFAULT_ORGANISATION));
  }, 180_000);

  test('every view opens on data, with no error, and fits a narrow screen', async () => {
    const page = await open({});
    await page.setViewportSize({ width: 360, height: 740 });
    for (const view of VIEWS) {
      await visit(page, { view });
      const found = await page.evaluate(() => ({
        notices: [...document.querySelectorAll('.notice h3, [role=alert]')].map((each) => each.textContent),
        width: document.documentElement.scrollWidth,
      }));
      const notices = { exports: ['No exports yet'], keys: ['No keys yet'] }[view] ?? [];
      expect({ view, ...found }).toEqual({ view, notices, width: 360 });
    }
  });

  test('a SKU is found by keyboard, and its cursor is dragged and nudged through time', async () => {
    const page = await open({});
    await page.getByRole('combobox', { name: 'SKU' }).fill('shirt-navy');
    await page.getByRole('option', { name: 'SHIRT-NAVY-M' }).waitFor();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await panel(page, 'SHIRT-NAVY-M').waitFor();

    const { x, y, width } = await page.locator('.plot-area').boundingBox();
    await page.mouse.move(x + width * 0.9, y + 40);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + 40, { steps: 4 });
    await page.mouse.up();
    const daysBack = () => (Date.now() - Date.parse(addressOf(page).at)) / 86_400_000;
    await eventually(() => expect(daysBack()).toBeCloseTo(15, 0));
    await shows(stat(page, 'Available'), await availableAt(addressOf(page)));

    await page.getByRole('slider', { name: 'Time' }).press('PageDown');
    await eventually(() => expect(daysBack()).toBeCloseTo(16, 0));
    await page.reload();
    await shows(stat(page, 'Available'), await availableAt(addressOf(page)));
  });

  test('a late event shows as a difference between then and now, and among the events', async () => {
    const page = await open({ sku: FLICKERING_SKU });
    await page
      .getByRole('button', { name: /^Recorded .* late/ })
      .first()
      .click();
    const { sku, at } = addressOf(page);
    const [now, then] = [await availableAt({ sku, at }), await availableAt({ sku, at, knownAt: at })];
    expect(then).not.toBe(now);
    await shows(stat(page, 'Available'), now);
    await shows(stat(page, 'As known then'), then);
    await shows(panel(page, 'The events behind it'), /late, not known then/);
  });

  test('live stock follows a new event at once', async () => {
    const sku = 'PARKA-SAND-S';
    const page = await open({ sku });
    // With timers stopped, only the subscription can bring the change.
    await page.evaluate(() => void (window.setInterval = () => 0));
    await page.getByRole('switch', { name: 'Live' }).check();
    for (const quantity of [1000, 2000]) {
      await stage.server.record({ stockMove: { sku, at: new Date(Date.now() - 1000), quantity } });
      await shows(stat(page, 'Available'), await availableAt({ sku }));
    }
  });

  test('the catalogue leaves out a material at an instant, and Back undoes that', async () => {
    const at = `${daysAgo(5)}T12:00:00.000Z`;
    const page = await open({ view: 'catalogue', at });
    await page.getByLabel('Attribute').selectOption('material');
    await page.getByLabel('Value').fill('polyester');
    await button(page, 'Add condition').click();
    const { nodes } = await ask(`{
      catalogue(at: "${at}", inStock: true, where: [{ name: "material", notIn: ["polyester"] }]) { nodes { sku } }
    }`);
    const rows = nodes.map(({ sku }) => [sku]);
    await showsRows(page, rows.slice(0, 25));
    await button(page, 'Next page').click();
    await showsRows(page, rows.slice(25, 50));
    await page.goBack();
    await shows(page.locator('table'), /polyester/);
  });

  test("the fleet's heat map leads to a day, and that to a shopper's orders and hours", async () => {
    const page = await open({ view: 'fleet', ...week });
    const days = await ask(`{ fleetSaturation(${WEEK}, every: DAY) { saturation } }`);
    const totals = page.locator('.heat-map tbody td:last-child');
    await totals.first().waitFor();
    expect(await totals.allInnerTexts()).toEqual(days.map(({ saturation }) => (saturation * 100).toFixed(0)));

    await page.locator('.heat-map a').first().click();
    await link(page, 'ada').click();
    await panel(page, 'ada').waitFor();
    const day = await ask(`{
      saturation(shopper: "ada", date: "${week.first}") { saturation orders { order } hours { saturation } }
    }`);
    await eventually(async () =>
      expect(await page.locator('.hour-bars b').allInnerTexts()).toEqual(
        day.hours.map((hour) => percent(hour.saturation)),
      ),
    );
    await shows(stat(page, 'Saturation'), percent(day.saturation));
    expect(await page.locator('.order').count()).toBe(day.orders.length);
    await page.locator('.order').first().focus();
    await shows(page.getByRole('tooltip'), /^Order /);
  });

  test("a pivot by any dimensions narrows the report, down to one case's timeline", async () => {
    const page = await open({ view: 'resolution', ...week, by: 'CHANNEL' });
    await page.getByLabel('Add rows').selectOption('CUSTOMER.');
    await page.getByLabel('Attribute name').fill('tier');
    await button(page, 'Add').click();
    const { groups } = await ask(`{
      resolutionRate(${WEEK}, dim: [CHANNEL], byAttribute: [{ subject: CUSTOMER, name: "tier" }]) { groups { key cases rate } }
    }`);
    await showsRows(
      panel(page, 'Pivot'),
      groups.map(({ key, cases, rate }) => [
        ...key.map((each) => each ?? '(none)'),
        number(cases),
        percent(rate),
      ]),
    );

    await button(panel(page, 'Routes'), 'Robot to human').click();
    const { totalCount, nodes } = await ask(`{
      cases(${WEEK}, where: [{ dim: ROUTE, in: ["ROBOT_TO_HUMAN"] }], first: 1) { totalCount nodes { id messages { body } } }
    }`);
    await shows(stat(page, 'Cases'), number(totalCount));
    await link(page, nodes[0].id).click();
    await page.locator('.timeline').waitFor();
    expect(await page.locator('.timeline p').allInnerTexts()).toEqual(
      nodes[0].messages.flatMap(({ body }) => body.text ?? []),
    );
  });

  test('a pivot lays one dimension across', async () => {
    const page = await open({ view: 'resolution', ...week, by: 'none', across: 'CHANNEL', measure: 'cases' });
    const { groups } = await ask(`{ resolutionRate(${WEEK}, dim: [CHANNEL]) { groups { cases } } }`);
    await showsRows(panel(page, 'Pivot'), [groups.map(({ cases }) => number(cases))]);
  });

  test('a fence is relearned and redrawn as a setting changes', async () => {
    const page = await open({ view: 'fence', location: 'dye-works' });
    await page.getByText('Address of Dye works').waitFor();
    const drawing = () => page.locator('.map canvas').evaluate((canvas) => canvas.toDataURL());
    const before = await drawing();
    await page.getByRole('slider', { name: 'Buffer' }).fill('150');
    const fence = await ask(
      '{ geofence(location: "dye-works", settings: { bufferMeters: 150 }) { areaSquareMeters } }',
    );
    await shows(stat(page, 'Fence area'), `${Number((fence.areaSquareMeters / 10_000).toFixed(1))} ha`);
    await eventually(async () => (await drawing()) !== before);
    await eventually(() => expect(addressOf(page).bufferMeters).toBe('150'));
  });

  test('the evaluation sets fences beside circles, and opens a shipment that fails', async () => {
    const page = await open({ view: 'evaluation', ...week, circles: '100' });
    const { learned, circles } = await ask(`{
      geofenceEvaluation(${WEEK}, circleMeters: [100]) { learned { stopRecall } circles { stopRecall failingShipments } }
    }`);
    const recall = (name) => page.getByRole('article', { name }).locator('.meter').first();
    await shows(recall('Learned fences'), percent(learned.stopRecall, 1));
    await shows(recall('100 m circles'), percent(circles[0].stopRecall, 1));

    const [id] = circles[0].failingShipments;
    await link(page, id).last().click();
    const { stops } = await ask(`{ shipment(id: "${id}") { stops { sequence location } } }`);
    await showsRows(
      page,
      stops.map(({ sequence, location }) => [`${sequence}`, location]),
    );
  });

  test('an export is requested, followed and downloaded', async () => {
    const page = await open({ view: 'exports', ...week });
    await page.getByLabel('Report').selectOption('SATURATION_BY_SHOPPER');
    await button(page, 'Request export').click();
    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
    expect(download.suggestedFilename()).toMatch(/^saturation-by-shopper-.*\.csv$/);
    const { nodes } = await ask('{ exports { nodes { url } } }');
    const file = await readFile(await download.path(), 'utf8');
    expect(file).toMatch(/^shopper,orders,.*\r?\nada,/);
    expect(file).toBe(await (await stage.server.fetch(nodes[0].url)).text());
  });

  test('a key is made with the chosen scopes, and stops working once revoked', async () => {
    const page = await open({ view: 'keys' });
    await button(page, 'New key').click();
    await page.getByLabel('Name').fill('A partner');
    await page.getByLabel('INVENTORY_READ').check();
    await button(page, 'Create key').click();
    const partner = new Client(stage.server.url, await page.locator('.secret').innerText());
    expect(await partner.ask('{ viewer { name scopes } }')).toEqual({
      viewer: { name: 'A partner', scopes: ['INVENTORY_READ'] },
    });
    await button(page, 'Done').click();
    await button(page.getByRole('row', { name: 'A partner' }), 'Revoke').click();
    await button(page, 'Revoke key').click();
    await showsRows(page, [['A partner', 'INVENTORY_READ', 'Revoked']]);
    expect((await partner.post('{ viewer { name } }')).status).toBe(401);
  });

  test("a panel's query runs in the explorer, and so does every example", async () => {
    const page = await open({ view: 'case', id: 'case-1' });
    await button(page, 'Query').click();
    await link(page, 'Open in Explorer').click();
    const result = page.locator('.result-window');
    const run = async (field) => {
      await shows(page.locator('.graphiql-query-editor'), new RegExp(`\\b${field}\\(`));
      await page.locator('.graphiql-execute-button').click();
      await shows(result, new RegExp(`^\\W*"data": {\\W*"${field}": [{[]`));
    };
    await run('case');

    const examples = await page.getByRole('group', { name: 'Examples' }).getByRole('button').all();
    const fields = [
      'inventory',
      'inventoryHistory',
      'catalogue',
      'saturations',
      'resolutionRate',
      'geofence',
      'inventoryChanged',
    ];
    expect(examples).toHaveLength(fields.length);
    for (const [nth, example] of examples.entries()) {
      await example.click();
      await run(fields[nth]);
    }
    await page.getByRole('button', { name: 'Open short keys dialog' }).click();
    await page.getByRole('dialog').waitFor();
  });
});
