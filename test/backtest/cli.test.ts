import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { scratch, tribunal, writeCandles, writeConfig } from '../support/cli.js';
import { trendingMarket } from '../support/context.js';
import { startModelServer } from '../support/model-server.js';

const ONE_DAY = ['--market', 'btc.csv', '--from', '2024-04-01', '--to', '2024-04-02'];

function folderWithCandles() {
  const cwd = scratch();
  writeCandles(join(cwd, 'btc.csv'), trendingMarket().candles);
  return cwd;
}

it('prints one JSON document, shows progress apart from it, and leaves the account alone', async () => {
  const cwd = folderWithCandles();
  writeConfig(cwd, { capital: 500, exchange: { mode: 'live', baseUrl: 'http://127.0.0.1:9' } });
  const { code, json, stderr } = await tribunal(['backtest', '--market', 'btc.csv', '--json'], { cwd });
  const figures = { returnPct: expect.any(Number), sharpe: expect.any(Number), maxDrawdownPct: expect.any(Number) };
  const [time, decimal] = [expect.stringMatching(/^2024-.*Z$/), expect.stringMatching(/^-?\d+\.\d+$/)];
  expect(code).toBe(0);
  expect(json()).toMatchObject({ metrics: figures, buyAndHold: figures, ledger: { capital: '500' } });
  expect(json().trades[0]).toMatchObject({
    entryTime: time,
    entryPrice: decimal,
    exitTime: time,
    exitPrice: decimal,
    pnl: decimal,
  });
  expect(stderr).toMatch(/\[#{30}\] 100%/);
  expect(readdirSync(cwd).sort()).toEqual(['btc.csv', 'config.yaml']);
});

it('prints tables beside buy and hold, and writes the same into a report', async () => {
  const cwd = folderWithCandles();
  const { stdout } = await tribunal(['backtest', 'SOL/USDT', '--market', 'btc.csv', '--report', 'r.html'], { cwd });
  expect(stdout).toMatch(/Backtest of SOL\/USDT.*Buy and hold.*By regime.*By exit reason.*By month/s);
  expect(readFileSync(join(cwd, 'r.html'), 'utf8')).toMatch(/^<!doctype html>/i);
});

it("takes a downloaded folder's own symbol, and says when its market type differs", async () => {
  const cwd = scratch();
  writeCandles(join(cwd, 'candles.csv'), trendingMarket().candles);
  const origin = { format: 1, exchange: 'okx', market: 'perpetual', symbol: 'ETH/USDT', timeframe: '1h' };
  writeFileSync(join(cwd, 'source.json'), JSON.stringify(origin));
  const { json, stderr } = await tribunal(['backtest', '--market', '.', '--json'], { cwd });
  expect(json().symbols).toEqual(['ETH/USDT']);
  expect(stderr).toContain('okx perpetual, replayed as spot');
});

it('compares models under one estimate and one cache, without a terminal to ask', async () => {
  const cwd = folderWithCandles();
  const server = await startModelServer();
  onTestFinished(() => server.close());
  writeConfig(cwd, { llm: server.llm, knowledge: { passages: 0 } });
  const args = ['compare', ...ONE_DAY, '--models', 'second', '--profiles', '--json'];
  const first = await tribunal(args, { cwd });
  expect(first.stderr).toMatch(/^Cost estimate: about \$/);
  expect(first.json().contenders.map(({ name, model }) => [name, model?.calls])).toEqual([
    ['full debate', 20],
    ['judge alone', 4],
    ["analysts' vote", 8],
    ['rules', undefined],
    ['table risk profile', 20],
    ['compatible/second', 20],
  ]);
  const asked = server.requests.length;
  expect((await tribunal(args, { cwd })).stdout).toBe(first.stdout);
  expect(server.requests).toHaveLength(asked);
});

it.each([
  [['backtest', '--market', 'btc.csv', '--report', 'btc.csv'], /^error: --report must name an \.html file/],
  [['compare', '--market', 'btc.csv', '--report', 'btc.csv/new/r.html'], /^error: Cannot write .*is not a folder/],
  [['demo', '--json', '--report', 'btc.csv'], /error: --report must name an \.html file/],
])('refuses the report path in %j, and keeps the file that is there', async (args, message) => {
  const cwd = folderWithCandles();
  const before = readFileSync(join(cwd, 'btc.csv'), 'utf8');
  const { code, stdout, stderr } = await tribunal(args, { cwd });
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  expect(stderr).toMatch(message);
  expect(readFileSync(join(cwd, 'btc.csv'), 'utf8')).toBe(before);
});

it('says whose decisions failed in a comparison, and whose cutoff is unknown', async () => {
  const cwd = folderWithCandles();
  const server = await startModelServer({ replies: { judge: ['no JSON', 'still none', {}] } });
  onTestFinished(() => server.close());
  writeConfig(cwd, { llm: { ...server.llm, trainingCutoff: '2023-12-31' }, knowledge: { passages: 0 } });
  const { stdout } = await tribunal(['compare', ...ONE_DAY, '--models', 'second'], { cwd });
  expect(stdout).toContain('! For full debate: 1 of 4 decisions failed');
  expect(stdout).toContain("! For compatible/second: The model's training cutoff is not set");
});

it('keeps the replies under way at Ctrl-C, says what was paid, and resumes', async () => {
  const cwd = folderWithCandles();
  const interrupt = async () => {
    first.child.kill('SIGINT');
    while (!first.output.stderr.includes('Ctrl-C again')) await once(first.child.stderr, 'data');
    return {};
  };
  const server = await startModelServer({ replies: { judge: [interrupt, {}] } });
  onTestFinished(() => server.close());
  writeConfig(cwd, { llm: server.llm, knowledge: { passages: 0 } });
  const args = ['backtest', ...ONE_DAY, '--json'];
  const first = tribunal(args, { cwd });
  expect(await first).toMatchObject({ code: 1, stdout: '' });
  expect(first.output.stderr).toMatch(/for 5 new replies.*interrupted.*run the same command again/s);
  expect((await tribunal(args, { cwd })).json().decisions).toMatchObject({ decided: 4, failed: 0 });
  // Four decisions of five calls, none asked twice.
  expect(server.requests).toHaveLength(20);
});
