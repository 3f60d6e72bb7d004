import { statSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { tradedAccount } from '../web/traded-account.js';
import { dashboardOf, reportOf, visit } from './browser.js';

let account;
beforeAll(async () => {
  account = await tradedAccount(2500);
});

async function opensItsOldestDebate(url) {
  const page = await visit(`${url}#decisions`);
  await page.getByText('1–50 of 10,000').waitFor();
  await page.getByRole('button', { name: 'Oldest' }).click();
  await page.locator('tbody tr').last().click();
  await page.getByRole('heading', { name: `#${account.decisions[0].id} BTC/USDT` }).waitFor();
  expect(await page.locator('.notice').count()).toBe(0);
}

test('a report of 10,000 decisions is under 10 MB and leaves no debate out', async () => {
  const url = await reportOf(account);
  expect(statSync(new URL(url)).size).toBeLessThan(10_000_000);
  await opensItsOldestDebate(url);
});

test('the dashboard pages through 10,000 decisions', async () => {
  await opensItsOldestDebate(await dashboardOf(account));
});
