import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { ReplayModels } from '../../src/backtest/replay-models.js';
import { DAY_MS } from '../../src/domain/time.js';
import { runBacktest } from '../support/backtests.js';
import { scratch } from '../support/cli.js';
import { TREND_TIME, trendingMarket } from '../support/context.js';
import { http, startModelServer } from '../support/model-server.js';

const market = { ...trendingMarket(), series: {} };
// With candles alone, five roles speak. The server bills each call 1,000 tokens in and 200 out: $0.002.
const CALLS = 5;

async function setUp(replies) {
  const server = await startModelServer({ replies });
  onTestFinished(() => server.close());
  const cacheFolder = scratch();
  async function run({ budgetUsd = 10, masked = false, days = 1, llm } = {}) {
    const replayModels = new ReplayModels({ secrets: {}, cacheFolder, budgetUsd, masked });
    const settings = {
      llm: { ...server.llm, price: { input: 1, output: 5 }, maxOutputTokens: 256, ...llm },
      knowledge: { passages: 0 },
    };
    const bounds = { from: TREND_TIME, to: TREND_TIME + days * DAY_MS };
    return { replayModels, ...(await runBacktest(market, { settings, replayModels, bounds })) };
  }
  return { server, run, cacheFolder };
}

it("charges the model's cost, and repeats a run for nothing with the same result", async () => {
  const { server, run } = await setUp();
  const first = await run();
  expect(first.result.model).toMatchObject({ calls: 4 * CALLS, costUsd: '0.04', unusablePct: 0, falseCitationPct: 0 });
  expect(first.result.model.monthlyCostUsd).toBeCloseTo((0.04 * 365) / 12, 3);
  expect(first.result.equity.at(-1).equity).toBeCloseTo(10_000 + Number(first.result.ledger.pnl) - 0.04, 5);

  const again = await run({ budgetUsd: 0 });
  expect(server.requests).toHaveLength(4 * CALLS);
  expect(again.replayModels).toMatchObject({ paidUsd: 0, cachedCalls: 4 * CALLS });
  expect(again.result).toEqual(first.result);
});

it('stops within its budget, and resumes without paying twice', async () => {
  const { server, run } = await setUp();
  await expect(run({ budgetUsd: 0.025 })).rejects.toThrow(/budget of \$0.025.*--budget/);
  expect(server.requests.length).toBeGreaterThan(0);
  expect(server.requests.length * 0.002).toBeLessThanOrEqual(0.025);
  expect((await run()).result.model.calls).toBe(4 * CALLS);
  expect(server.requests).toHaveLength(4 * CALLS);
});

it('stops when a call gets no reply, and goes on from there', async () => {
  const { server, run } = await setUp({ risk: [{}, http(401, { error: { message: 'bad key' } }), {}] });
  await expect(run()).rejects.toThrow(/The replay stopped.*run the same command again/);
  expect((await run()).result.decisions).toMatchObject({ decided: 4, failed: 0 });
  expect(server.requests).toHaveLength(4 * CALLS + 1);
});

it('asks again for a damaged cache entry or another model, and reprices an old reply', async () => {
  const { server, run, cacheFolder } = await setUp();
  await run();
  const file = readdirSync(cacheFolder, { recursive: true }).find((name) => name.endsWith('.json'));
  writeFileSync(join(cacheFolder, file), '{"price":');
  expect((await run()).replayModels.newCalls).toBe(1);
  expect((await run({ llm: { price: { input: 2, output: 10 } } })).result.ledger.modelCost).toBe('0.08');
  await run({ llm: { model: 'other' } });
  expect(server.requests).toHaveLength(8 * CALLS + 1);
});

it('counts unusable replies and false citations, and a failed run as no hold', async () => {
  const invented = { claim: 'RSI is on the floor.', evidence: [{ fact: 'rsi', value: 1 }] };
  const { run } = await setUp({ judge: ['no', 'no', {}], bull: { arguments: [invented, invented, invented] } });
  const { result } = await run();
  expect(result.decisions).toMatchObject({ decided: 3, failed: 1 });
  expect(result.metrics.holdRatePct).toBe(66.67);
  expect(result.model).toMatchObject({ calls: 21, unusablePct: 9.52, falseCitationPct: 50 });
  expect(result.warnings.join()).toContain('1 of 4 decisions failed');
});

it('shows a model that never trades as a small loss with no Sharpe ratio', async () => {
  const { run } = await setUp({ judge: { signal: 'HOLD' } });
  expect((await run({ days: 3 })).result.metrics).toMatchObject({ returnPct: -0.0012, sharpe: 0, sortino: 0 });
});

it('gives up on a model that never gives a usable verdict', async () => {
  const { run } = await setUp({ judge: 'no' });
  await expect(run({ days: 5 })).rejects.toThrow('10 decisions in a row failed');
  await expect(run()).rejects.toThrow('Every debate failed');
});

it('hides the symbol and the dates when masked', async () => {
  const { server, run } = await setUp();
  await run({ masked: true });
  expect(server.requests.map(({ text }) => text).join()).not.toMatch(/BTC\/USDT|2024-?03/);
  await run();
  expect(server.requests.at(-1).text).toContain('BTC/USDT');
});

it("marks what lies before the model's training cutoff", async () => {
  const { run } = await setUp();
  const across = (await run({ days: 2, llm: { trainingCutoff: '2024-03-31' } })).result;
  expect(across.warnings[0]).toContain("Part of the period lies before the model's training cutoff of 2024-03-31");
  expect(across.byMonth).toMatchObject([
    { month: '2024-03', beforeCutoff: true },
    { month: '2024-04', beforeCutoff: false },
  ]);
  expect(across.afterCutoff.from).toBe('2024-04-01T00:00:00.000Z');
  expect((await run()).result.warnings[0]).toContain('training cutoff is not set');
  expect((await run({ llm: { trainingCutoff: '2023-12-31' } })).result.warnings.join()).not.toContain('cutoff');
});
