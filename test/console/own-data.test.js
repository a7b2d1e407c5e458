import { once } from 'node:events';
import { createServer } from 'node:http';
import { closingAfterEach } from '../support/closing.js';
import { eventually } from '../support/eventually.js';
import { startTestServer } from '../support/server.js';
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

const HOSTILE = `<img src=x onerror="document.title='owned'"><b id=owned>&key=#%$&`;

/** A day in 2011 at UTC+05:45, in which every piece of a user's text is `name`. */
function oldDay(name) {
  const at = (time) => `2011-03-09T${time}:00+05:45`;
  const orders = [
    ['08:30', '10:30'],
    ['10:10', '11:20'],
    ['11:40', '12:40'],
    ['11:50', '12:30'],
  ];
  const place = { latitude: 27.7, longitude: 179.9999 };
  const message = { case: name, channel: name, text: name, agent: name, problemCategory: name };
  return [
    { stockMove: { sku: name, location: name, at: at('09:00'), quantity: 7 } },
    { describe: { subject: 'SKU', key: name, attributes: [{ name, value: name }] } },
    ...orders.map(([start, end], nth) => ({
      order: { shopper: name, order: name + nth, role: name, start: at(start), end: at(end) },
    })),
    { message: { ...message, at: at('09:00'), handler: 'ROBOT' } },
    { message: { ...message, at: at('09:05'), handler: 'HUMAN', outcome: 'RESOLVED' } },
    { location: { location: name, name, ...place } },
    { stop: { shipment: name, location: name, sequence: 1 } },
    ...['09:00', '09:10'].map((time) => ({ ping: { shipment: name, at: at(time), ...place } })),
  ];
}

describeInBrowser("the console on an organisation's own data", (stage) => {
  const { open } = stage;
  const closing = closingAfterEach();
  const organisationWith = async (events) => {
    const client = await stage.server.newOrganisation();
    await client.ask('mutation { updateOrganisation(timeZone: "Asia/Kathmandu") { name } }');
    await client.record(events);
    return client;
  };
  /** For what a test brings about on purpose, such as the browser's log of a failed request. */
  const forgive = (pattern) => {
    expect(stage.problems).not.toEqual([]);
    expect(stage.problems.splice(0).filter((problem) => !pattern.test(problem))).toEqual([]);
  };
  let old;
  beforeAll(async () => (old = await organisationWith(oldDay('one'))));

  test('a key in the address signs in and is removed from it, and lasts until signing out', async () => {
    const page = await open({ view: 'case' }, old);
    await panel(page, 'one').waitFor();
    expect(addressOf(page)).toEqual({ view: 'case' });
    await page.reload();
    await button(page, 'Sign out').click();
    await page.getByLabel('API key').waitFor();
    expect(await page.evaluate(() => sessionStorage.length + localStorage.length)).toBe(0);
  });

  test('the form turns a wrong key away, takes a right one, and comes back when that is revoked', async () => {
    const page = await open({ view: 'case' }, { url: old.url });
    const reader = await old.withKey(['RESOLUTION_READ']);
    const enter = async (secret) => {
      await page.getByLabel('API key').fill(secret);
      await page.keyboard.press('Enter');
    };
    await enter('wrong');
    await shows(page.getByRole('alert'), /does not accept that key/);
    await enter(reader.secret);
    await panel(page, 'Summary').waitFor();
    await old.ask(`mutation { revokeApiKey(id: "${reader.id}") { id } }`);
    await link(page, 'Report').click();
    await page.getByLabel('API key').waitFor();
    forgive(/401/);
  });

  test("old data is found with no scope but its domain's, and is shown in the organisation's zone", async () => {
    const reader = await old.withKey([
      'INVENTORY_READ',
      'SATURATION_READ',
      'RESOLUTION_READ',
      'GEOFENCE_READ',
    ]);
    const page = await open({}, reader);
    await shows(page.locator('.stats [aria-label=Available]'), /7\s+10 Mar 2011, 00:00:00/);
    await shows(panel(page, 'The events behind it'), /needs the scope EVENTS_READ/);

    await visit(page, { view: 'shopper' });
    await shows(stat(page, 'Worked'), '3 h 50 min');
    expect(await page.locator('.hour-bars b').allInnerTexts()).toEqual(['50%', '100%', '100%', '67%', '67%']);
    expect(await page.locator('.hour-lines span').first().innerText()).toBe('08:00');
    await visit(page, { view: 'fleet' });
    await shows(stat(page, 'Saturation'), '76.7%');
    await visit(page, { view: 'resolution' });
    await showsRows(panel(page, 'Cases'), [['one', '9 Mar 2011, 09:00', 'Resolved', 'Robot to human']]);
    await visit(page, { view: 'fence' });
    await shows(panel(page, 'one'), /Too few shipments have stopped here/);
    await shows(panel(page, 'Fences against circles'), /to Wed 9 Mar 2011[^]*1 shipment with 1 stop/);
  });

  test('a key is offered only what it may read', async () => {
    const page = await open({}, await old.withKey(['SATURATION_READ']));
    await shows(page.locator('h1'), 'Saturation');
    expect(
      await page.getByRole('navigation', { name: 'Sections' }).getByRole('link').allInnerTexts(),
    ).toEqual(['Saturation', 'Explorer']);
    await visit(page, { view: 'stock' });
    await shows(page.locator('.notice'), /needs the scope INVENTORY_READ/);
  });

  test('an empty organisation is told how to bring data', async () => {
    const page = await open({}, await stage.server.newOrganisation());
    for (const view of VIEWS.slice(0, VIEWS.indexOf('exports'))) {
      await visit(page, { view });
      await shows(page.locator('.notice'), /^No .* yet[^]*tidemark import/);
    }
  });

  test("users' text stays text in every view, tip and link", async () => {
    const client = await organisationWith(oldDay(HOSTILE));
    await client.ask('mutation ($name: String!) { createApiKey(name: $name, scopes: [EXPORT]) { secret } }', {
      name: HOSTILE,
    });
    const page = await open({}, client);
    const isText = async (locator) => {
      await eventually(async () => expect(await locator.first().innerText()).toContain(HOSTILE));
      expect(await page.locator('#owned, img[src=x]').count()).toBe(0);
    };
    for (const view of VIEWS.filter((each) => !['fleet', 'exports', 'explorer'].includes(each))) {
      await visit(page, { view });
      await isText(
        page.locator(view === 'fence' ? '.leaflet-tooltip' : '.panel:has(td, .timeline) .panel-body').last(),
      );
    }
    await visit(page, { view: 'shopper' });
    await page.locator('.order').first().hover();
    await isText(page.getByRole('tooltip'));

    await visit(page, { view: 'catalogue' });
    await link(page, HOSTILE).click();
    await shows(stat(page, 'Available'), '7');
    await button(panel(page, HOSTILE), 'Query').click();
    await shows(page.getByRole('dialog'), /<b id=owned>/);
    await isText(page.locator('h2'));
  });

  test('nonsense in the address is passed over, and a refusal is shown in its own words', async () => {
    const nonsense = {
      at: 'noon',
      until: '1e99',
      span: 'x',
      date: '2011-02-30',
      where: '{"dim":"ROUTE"}',
      by: '?',
      epsMeters: 'x',
    };
    const page = await open({}, old);
    for (const view of ['stock', 'catalogue', 'shopper', 'resolution', 'fence']) {
      await visit(page, { view, ...nonsense });
      expect({ view, alerts: await page.getByRole('alert').allInnerTexts() }).toEqual({ view, alerts: [] });
    }
    await visit(page, { view: 'fence', epsMeters: -1 });
    await shows(page.getByRole('alert').first(), /settings\.epsMeters: -1 is not a number/);
  });

  test('a panel that could not reach the server loads when tried again', async () => {
    const page = await open({ view: 'case' }, old);
    await panel(page, 'Summary').waitFor();
    await page.route('**/graphql', (route) => route.abort());
    await visit(page, { view: 'case', id: 'two' });
    await shows(page.getByRole('alert'), /The server did not answer/);
    await page.unroute('**/graphql');
    await button(page, 'Try again').click();
    await page.getByText('This case has no messages').waitFor();
    forgive(/ERR_FAILED/);
  });

  test("the theme follows the system's until another is chosen, charts included", async () => {
    const page = await open({}, old);
    const colour = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const chart = () => page.locator('canvas').evaluate((canvas) => canvas.toDataURL());
    await shows(stat(page, 'Available'), '7');
    const light = { colour: await colour(), chart: await chart() };
    await page.emulateMedia({ colorScheme: 'dark' });
    await eventually(async () => (await colour()) !== light.colour && (await chart()) !== light.chart);
    await button(page, 'Use the light theme').click();
    await page.reload();
    expect(await colour()).toBe(light.colour);
    await button(page, 'Use the dark theme').click();
  });

  test('the map shows tiles when the server is given their address', async () => {
    const tiles = await closing(
      createServer((_, response) =>
        response
          .writeHead(200, { 'content-type': 'image/svg+xml' })
          .end('<svg xmlns="http://www.w3.org/2000/svg"/>'),
      ).listen(0, '127.0.0.1'),
    );
    if (!tiles.listening) await once(tiles, 'listening');
    const origin = `http://127.0.0.1:${tiles.address().port}`;
    const { url } = await closing(
      startTestServer({ database: stage.server.database, mapTiles: `${origin}/{z}/{x}/{y}` }),
    );
    const page = await open({ view: 'fence' }, { url, secret: old.secret });
    await page.locator('.leaflet-tile-loaded').first().waitFor({ state: 'attached' });
    await page.close();
    forgive(new RegExp(`^(${url}|${origin})/`));
  });

  test('the map and the explorer are fetched only when opened', async () => {
    const page = await open({}, old);
    const heavy = () =>
      page.evaluate(() =>
        performance
          .getEntriesByType('resource')
          .flatMap(({ name }) => /(fence-map|explorer-view)-.*\.js$/.exec(name)?.[1] ?? []),
      );
    await shows(stat(page, 'Available'), '7');
    expect(await heavy()).toEqual([]);
    await visit(page, { view: 'fence' });
    expect(await heavy()).toEqual(['fence-map']);
  });
});
