import { beforeAll, describe, expect, test } from 'vitest';
import { TRADES } from '../../src/ports/collections.js';
import { tradedAccount } from '../web/traded-account.js';
import { dashboardOf, lastPatchOf, PHONE, reportOf, visit } from './browser.js';

let account;
let entry;
beforeAll(async () => {
  account = await tradedAccount(140);
  entry = account.decisions.findLast(({ action }) => action.kind === 'enter');
});

describe.each([
  ['the dashboard', dashboardOf],
  ['the report', reportOf],
])('%s', (_, open) => {
  test('a click on a trade on the chart opens the debate that led to it', async () => {
    const page = await visit(await open(account));
    await page.getByText('· 4h').waitFor();
    const { x, y } = await lastPatchOf(page, '--accent');
    await page.mouse.click(x, y);

    const debate = page.getByRole('dialog');
    await debate.getByText('How the size was reached').waitFor();
    expect(await debate.locator('#debate-title').textContent()).toBe(`#${entry.id} BTC/USDT`);
    expect(await debate.locator('.votes > li').count()).toBe(5);
    expect(await debate.locator('.ruling .prose').allTextContents()).toEqual(Object.values(entry.verdict.steps));
    const pleas = [...entry.bull.arguments, ...entry.bear.arguments];
    expect(await debate.locator('.argument > .prose').allTextContents()).toEqual(pleas.map(({ claim }) => claim));
    expect(await debate.locator('.citations .holds').count()).toBe(pleas.flatMap(({ evidence }) => evidence).length);
    const [bull, bear] = await Promise.all([0, 1].map((index) => debate.locator('.case').nth(index).boundingBox()));
    expect(bear.y).toBe(bull.y);
    const bound = Math.round(entry.action.numbers[`limit_${entry.action.code}`]).toLocaleString('en');
    expect(await debate.locator('.binds .num').textContent()).toBe(bound);
  });

  test('on a phone, a tap on a trade opens it, and no view is wider than the screen', async () => {
    const page = await visit(await open(account), PHONE);
    await page.getByText('· 4h').waitFor();
    await page.getByRole('button', { name: 'All', exact: true }).tap();
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    const { x, y } = await lastPatchOf(page, '--accent');
    await page.touchscreen.tap(x, y);
    await page.getByText('How the size was reached').waitFor();
    expect(page.url()).toContain(entry.id);
    expect(await page.locator('dialog .body').evaluate((body) => body.scrollWidth)).toBeLessThanOrEqual(360);
    await page.getByRole('button', { name: 'Close' }).tap();

    for (const [view, heading] of [
      ['Decisions', 'Decisions'],
      ['Trades', 'Closed trades'],
      ['Scores', 'Calibration'],
      ['Costs', 'Model spend'],
      ['Overview', 'Equity and drawdown'],
    ]) {
      await page.getByRole('link', { name: view, exact: true }).tap();
      await page.getByRole('heading', { name: heading, exact: true }).waitFor();
      expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(360);
    }
  });

  test('the keyboard alone filters the list, opens a debate, steps back one and returns', async () => {
    const page = await visit(`${await open(account)}#decisions`);
    await page.getByText(`1–50 of ${account.decisions.length}`).waitFor();
    await page.getByLabel('Search decisions').focus();
    await page.keyboard.type(entry.id);
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await page.getByText('How the size was reached').waitFor();
    await page.getByRole('button', { name: 'Older decision' }).press('Enter');
    await page
      .getByRole('heading', { name: `#${account.decisions[account.decisions.indexOf(entry) - 1].id} BTC/USDT` })
      .waitFor();
    await page.keyboard.press('Escape');
    await page.waitForURL(/#decisions$/);
    expect(await page.evaluate(() => document.activeElement.getAttribute('href'))).toBe(`#decisions/${entry.id}`);
  });

  test('every closed trade is listed with its profit', async () => {
    const page = await visit(`${await open(account)}#trades`);
    const trades = await account.context.store.list(TRADES, { newestFirst: true });
    const cells = await page.getByRole('table', { name: 'Closed trades' }).locator('td:last-child').allTextContents();
    expect(trades.length).toBeGreaterThan(1);
    expect(cells.map((cell) => Number(cell.replace('−', '-').replace(',', '')))).toEqual(
      trades.map(({ value }) => expect.closeTo(Number(value.pnl))),
    );
  });
});

test('the theme follows the system until chosen, colours swap, and both choices last', async () => {
  const page = await visit(await dashboardOf(account), { colorScheme: 'dark' });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const rise = () =>
    page.locator('.icon .up').evaluate((element) => getComputedStyle(element).color.match(/\d+/g).map(Number));
  const dark = await background();
  await page.getByRole('button', { name: 'Dark theme' }).click();
  const light = await background();
  expect(light).not.toBe(dark);

  await page.getByText('· 4h').waitFor();
  const lastRise = await lastPatchOf(page, '--good');
  await page.getByRole('button', { name: 'Red for a rise' }).click();
  await page.getByText('· 4h').waitFor();
  await expect.poll(() => lastPatchOf(page, '--bad')).toEqual(lastRise);

  await page.reload();
  await page.locator('h1').waitFor();
  const [red, green] = await rise();
  expect(red).toBeGreaterThan(green);
  expect(await background()).toBe(light);
  expect(await page.getByRole('link', { name: 'TradingView' }).getAttribute('href')).toBe(
    'https://www.tradingview.com/',
  );
});

test("a report shows its run's figures, warnings, findings and tables", async () => {
  const page = await visit(
    await reportOf(account, {
      figures: [{ label: 'Sharpe', value: '1.14', note: 'buy and hold 0.90' }],
      warnings: ['Before the training cutoff.'],
      findings: ['That could be luck.'],
      tables: [{ title: 'Side by side', columns: ['', 'Return'], rows: [['Judge alone', '+3.0%']] }],
    }),
  );
  expect(await page.locator('main').textContent()).toMatch(
    /training cutoff.*Sharpe1\.14buy and hold 0\.90.*could be luck/,
  );
  await page.getByRole('link', { name: 'Results' }).click();
  await page.getByRole('row', { name: 'Judge alone +3.0%' }).waitFor();
});
