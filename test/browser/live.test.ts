import { expect, test } from 'vitest';
import { ExchangeError } from '../../src/domain/errors.js';
import { createEngine } from '../../src/local/engine.js';
import { pause } from '../../src/steps/trading/pause.js';
import { accountSource } from '../../src/web/account-source.js';
import { serveDashboard } from '../../src/web/server.js';
import { testContext } from '../support/context.js';
import { tradedAccount } from '../web/traded-account.js';
import { dashboardOf, lastPatchOf, visit } from './browser.js';

test('an empty account says what to do, then follows its first debate to the verdict', async () => {
  const context = testContext();
  const page = await visit(await dashboardOf({ context }));
  await page.getByRole('heading', { name: 'No decisions yet' }).waitFor();
  await page.getByText('tribunal debate', { exact: true }).waitFor();

  let letJudgeRule;
  const allowed = new Promise((resolve) => {
    letJudgeRule = resolve;
  });
  const judge = (...hearing) => allowed.then(() => context.committee.judge(...hearing));
  const run = createEngine({ ...context, committee: { ...context.committee, judge } }).run({});
  await page.getByRole('link', { name: /is being debated.*✓ Bear/ }).click();
  const debate = page.getByRole('dialog');
  await debate.getByText('IN PROGRESS').waitFor();
  await debate.getByRole('heading', { name: 'Bull and bear' }).waitFor();
  expect(await debate.getByRole('heading', { name: 'Judge' }).count()).toBe(0);
  await debate.getByText(/^Facts/).click();

  letJudgeRule();
  const { verdict } = await run;
  await debate.getByText(`Confidence ${verdict.confidence}`, { exact: true }).waitFor();
  await debate.getByText('What came of it').waitFor();
  expect(await debate.locator('details[open]').count()).toBe(1);
  await page.keyboard.press('Escape');
  await page.getByRole('table', { name: 'Open positions' }).waitFor();
  expect(await page.getByText('is being debated').count()).toBe(0);

  await pause(context);
  await page.getByText('Entries are paused').waitFor();
});

test('with the exchange unreachable, trades are drawn on the prices that decisions saw', async () => {
  const account = await tradedAccount(30);
  account.context.market.candles = () => Promise.reject(new ExchangeError('binance did not answer.'));
  const page = await visit(await dashboardOf(account));
  await page.getByText('binance did not answer.').waitFor();
  const { x, y } = await lastPatchOf(page, '--accent');
  await page.mouse.click(x, y);
  await page.getByText('How the size was reached').waitFor();
});

test('the page says when its server has gone, and recovers when it is back', async () => {
  const source = accountSource(testContext());
  const first = await serveDashboard(source, 0);
  const page = await visit(first.url);
  await first.close();
  await page.getByText('This page may be out of date').waitFor();
  const second = await serveDashboard(source, Number(new URL(first.url).port));
  await page.getByText('This page may be out of date').waitFor({ state: 'detached' });
  await page.goto('about:blank');
  await second.close();
  expect(page.faults.splice(0).filter((fault) => !fault.includes('net::ERR_'))).toEqual([]);
});
