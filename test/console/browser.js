import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { eventually } from '../support/eventually.js';
import { startTestServer } from '../support/server.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const executablePath =
  process.env.TEST_CHROMIUM ??
  process.env.PATH.split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find(existsSync);

export const VIEWS = [
  ...['stock', 'catalogue', 'shopper', 'fleet', 'resolution', 'case'],
  ...['fence', 'evaluation', 'exports', 'keys', 'explorer'],
];

/**
 * A suite with one server and one browser. Each test fails if its pages log an error, which includes breaking
 * the content security policy, or make a request to anywhere but the server.
 */
export function describeInBrowser(title, suite) {
  if (!executablePath) {
    const reason = 'no Chromium on PATH or in TEST_CHROMIUM';
    if (process.env.CI) throw new Error(`"${title}" cannot run: ${reason}.`);
    process.stderr.write(`Skipped "${title}": ${reason}.\n`);
  }
  (executablePath ? describe : describe.skip)(title, () => {
    const stage = { problems: [], open };
    let browser;
    let context;

    beforeAll(async () => {
      stage.server = await startTestServer();
      browser = await chromium.launch({ executablePath });
      // A zone that no organisation here has, so that a time shown in the browser's own would be noticed.
      context = await browser.newContext({ timezoneId: 'Pacific/Chatham', reducedMotion: 'reduce' });
      context.setDefaultTimeout(30_000);
      context.on('weberror', (error) => stage.problems.push(error.error().stack));
      context.on('console', (message) => message.type() === 'error' && stage.problems.push(message.text()));
      context.on('request', (request) => {
        if (!request.url().replace('blob:', '').startsWith(stage.server.url))
          stage.problems.push(request.url());
      });
    });
    afterEach(async () => {
      await Promise.all(context.pages().map((page) => page.close()));
      expect(stage.problems.splice(0)).toEqual([]);
    });
    afterAll(async () => {
      await browser?.close();
      await stage.server?.close();
    });

    /** Opens an address in a new tab, signed in as a client. */
    async function open(state, { url, secret } = stage.server) {
      const page = await context.newPage();
      await page.goto(`${url}/#${new URLSearchParams({ ...state, ...(secret && { key: secret }) })}`);
      return page;
    }

    suite(stage);
  });
}

export const panel = (page, name) => page.getByRole('region', { name, exact: true });
export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const link = (page, name) => page.getByRole('link', { name, exact: true });
export const stat = (page, label) => page.locator(`.stats [aria-label="${label}"] .figure`);
export const addressOf = (page) => Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1)));

/** Waits until an element's text is, or matches, what is wanted. */
export const shows = (locator, wanted) =>
  eventually(async () =>
    expect(await locator.innerText())[wanted instanceof RegExp ? 'toMatch' : 'toBe'](wanted),
  );

/** Waits until a table's rows begin with these cells. */
export const showsRows = (within, wanted) =>
  eventually(async () => {
    const rows = await within
      .locator('tbody tr')
      .evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
    expect(rows.map((cells) => cells.slice(0, wanted[0].length))).toEqual(wanted);
  });

/** Changes the address of an open page, and waits until that view has its answers. */
export async function visit(page, state) {
  await page.evaluate(
    (hash) =>
      new Promise((resolve) => {
        addEventListener('hashchange', () => requestAnimationFrame(resolve), { once: true });
        location.hash = hash;
      }),
    `${new URLSearchParams(state)}`,
  );
  await page.waitForFunction(
    () => document.querySelector('h1') && !document.querySelector('[aria-busy=true]'),
  );
}
