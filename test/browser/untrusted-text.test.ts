import { afterAll, beforeAll, expect, test } from 'vitest';
import { HOUR_MS } from '../../src/domain/time.js';
import { DECISIONS } from '../../src/ports/collections.js';
import { parseTrigger } from '../../src/steps/cycle/admit.js';
import { runDirect } from '../../src/steps/cycle/direct-runner.js';
import { createCommittee } from '../../src/wiring/committee.js';
import { TREND_TIME, testContext, trendingMarket } from '../support/context.js';
import { startModelServer, validReply } from '../support/model-server.js';
import { dashboardOf, reportOf, visit } from './browser.js';

const markup = (from) => `</script><img src=x onerror="document.title='run'"><b>${from}</b>`;

let server;
let account;
let id;
beforeAll(async () => {
  const { steps } = validReply('judge');
  const wrong = { claim: markup('claim'), evidence: [{ fact: 'rsi', value: 1 }] };
  server = await startModelServer({
    replies: {
      technical: { reasoning: markup('analyst') },
      sentiment: [markup('unusable'), {}],
      bear: { arguments: [wrong, wrong, wrong] },
      judge: { reason: markup('reason'), steps: { ...steps, trend: markup('step') } },
    },
  });
  const history = {
    ...trendingMarket(),
    headlines: [{ time: TREND_TIME - HOUR_MS, title: `Bitcoin ${markup('headline')}`, source: 'wire' }],
  };
  const context = testContext({ settings: { llm: server.llm }, history });
  const committee = await createCommittee({ ...context, secrets: {} });
  ({ id } = await runDirect({ ...context, committee }, parseTrigger({ question: markup('question') })));

  const [{ key, value }] = await context.store.list(DECISIONS);
  const guest = { ...value.analysts.technical, reasoning: markup('chat'), speaker: markup('guest') };

  await context.store.set(DECISIONS, key, { ...value, guests: [guest] });
  account = { context, markets: new Map([['BTC/USDT', history]]) };
});
afterAll(() => server.close());

test.each([
  ['the dashboard', dashboardOf],
  ['the report', (each) => reportOf(each, { title: markup('title'), warnings: [markup('warning')] })],
])('in %s, markup in a headline, a model reply or a chat message shows as text', async (_, open) => {
  const page = await visit(`${await open(account)}#decisions/${id}`);
  await page.getByText('Every prompt and reply').click();
  await page.getByText('Headlines (1)').click();
  await page.locator('summary', { hasText: 'Unusable' }).click();

  const shown = await page.getByRole('dialog').innerText();
  for (const from of ['headline', 'question', 'analyst', 'claim', 'step', 'reason', 'chat', 'guest', 'unusable']) {
    expect(shown).toContain(markup(from));
  }
  expect(await page.locator('td.grow').textContent()).toBe(markup('reason'));
  expect(await page.locator('img, b').count()).toBe(0);
  expect(await page.title()).not.toBe('run');

  expect(shown).toMatch(/✗ rsi 1, the snapshot says \d+/);
  expect(shown).toContain('Stated 45, cut by the fact check');
  expect(await page.locator('details details').count()).toBe(server.requests.length);
});
