import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { isoTime } from '../../src/domain/time.js';
import { readLines, scratch, tribunal, writeCandles, writeConfig } from '../support/cli.js';
import { TREND_TIME, trendingMarket } from '../support/context.js';
import { startModelServer } from '../support/model-server.js';
import { startVenue } from '../support/venues/venue.js';

const { candles } = trendingMarket();
const REPLAY = ['debate', '--market', 'candles.csv', '--at', isoTime(TREND_TIME)];
const NOWHERE = 'http://127.0.0.1:9';

function folder(settings) {
  const cwd = scratch();
  writeCandles(join(cwd, 'candles.csv'), candles);
  if (settings) writeConfig(cwd, settings);
  return cwd;
}

async function started(starting) {
  const server = await starting;
  onTestFinished(() => server.close());
  return server;
}

describe('tribunal debate', () => {
  it('takes a model verdict to a paper long and both logs', async () => {
    const { close } = candles.findLast(({ time }) => time < TREND_TIME);
    const judge = { signal: 'BUY', confidence: 72, target: close * 1.12, reason: 'Up \u001b[2J\u0007we go' };
    const cwd = folder({ llm: (await started(startModelServer({ replies: { judge } }))).llm });
    const { stdout, stderr, code } = await tribunal(REPLAY, { cwd });
    expect([code, stderr]).toEqual([0, expect.stringMatching(/technical[\s\S]*bull[\s\S]*judge/)]);
    expect(stdout).toMatch(
      /Regime +TRENDING up[\s\S]*Votes[\s\S]*Bull[\s\S]*Bear[\s\S]*Summary[\s\S]*ENTER long[\s\S]*Stop .*-3\.\d%[\s\S]*Open risk +1\.00% .*cap 3%[\s\S]*Next review/,
    );
    expect(stdout).not.toContain('\u001b');
    expect(readLines(join(cwd, 'data/predictions.jsonl'))).toMatchObject([
      {
        timestamp: isoTime(TREND_TIME),
        regime: 'TRENDING',
        signal: 'BUY',
        confidence: 72,
        actual_outcome: 'pending',
        pnl: null,
        replay: true,
      },
    ]);
    expect(readLines(join(cwd, 'data/tca_log.jsonl'))).toMatchObject([
      { decisionPrice: `${close}`, delayCostBps: 0, filledShare: 1 },
    ]);
  });

  it('works four times at once on one folder, each replay on its own account', async () => {
    const cwd = folder();
    const results = await Promise.all([1, 2, 3, 4].map(() => tribunal([...REPLAY, '--json'], { cwd })));
    expect(results.map((result) => [result.code, result.json().id, result.json().status])).toEqual(
      Array(4).fill([0, '20240331-001', 'decided']),
    );
    expect(new Set(readLines(join(cwd, 'data/predictions.jsonl')).map(({ account }) => account)).size).toBe(4);
  });

  it("runs on an exchange's closed candles, and numbers the day's decisions", async () => {
    const venue = await started(startVenue());
    const cwd = folder({ exchange: venue.settings, feeds: { enabled: false } });
    const first = (await tribunal(['debate', '--json'], { cwd })).json();
    const second = (await tribunal(['debate', 'btc/usdt', '--json'], { cwd })).json();
    expect([first.status, second.status]).toEqual(['decided', 'decided']);
    expect(second.id > first.id).toBe(true);
    expect(first.knownAt.close <= first.asOf).toBe(true);

    const unknown = await tribunal(['debate', 'NOPE/USDT'], { cwd });
    expect([unknown.code, unknown.stderr]).toEqual([1, expect.stringMatching(/^error: .*NOPE\/USDT/)]);
    expect(readLines(join(cwd, 'data/predictions.jsonl'))).toHaveLength(2);
  });

  it.each([
    ['a missing file', ['debate', '--market', 'none.csv'], undefined, /none\.csv/],
    [
      'too few candles',
      ['debate', '--market', 'candles.csv', '--at', '2024-01-05'],
      undefined,
      /24 closed 4h candles.*need 200/,
    ],
    ['a bad time', ['debate', '--market', 'candles.csv', '--at', 'soon'], undefined, /--at/],
    ['a bad symbol', ['debate', 'bitcoin'], undefined, /BASE\/QUOTE/],
    ['a mistyped key', REPLAY, { debat: {} }, /Did you mean "debate"/],
    ['a model with no key', REPLAY, { llm: { backend: 'openai', model: 'gpt-6-luna' } }, /OPENAI_API_KEY/],
  ])('answers %s with one message and writes nothing', async (_name, args, settings, message) => {
    const cwd = folder(settings);
    const { code, stdout, stderr } = await tribunal(args, { cwd });
    expect([code, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(message);
    expect(stderr.trimEnd().split('\n')).toHaveLength(1);
    expect(existsSync(join(cwd, 'data'))).toBe(false);
  });

  it.each([
    ['model', REPLAY, { llm: { backend: 'compatible', model: 'local', baseUrl: NOWHERE } }],
    ['exchange', ['debate'], { exchange: { baseUrl: NOWHERE }, feeds: { enabled: false } }],
  ])('records a failed run when the %s is unreachable', async (_name, args, settings) => {
    const cwd = folder(settings);
    const { code, stderr, json } = await tribunal([...args, '--json'], { cwd });
    expect([code, json().status]).toEqual([1, 'failed']);
    expect(stderr.match(/^error: .*reach/gim)).toHaveLength(1);
    expect(stderr).not.toMatch(/\n\s+at /);
    expect(readLines(join(cwd, 'data/predictions.jsonl'))).toMatchObject([{ status: 'failed', signal: null }]);
  });

  it('says when the data folder cannot be used', async () => {
    const cwd = folder();
    writeFileSync(join(cwd, 'data'), '');
    expect(await tribunal(REPLAY, { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/data folder.*--data-dir/),
    });
  });
});

describe('tribunal demo', () => {
  it('shows a hold, an entry and an exit, and leaves only its report, whatever the settings', async () => {
    const cwd = scratch();
    writeConfig(cwd, {
      capital: 5,
      exchange: { mode: 'live', baseUrl: NOWHERE },
      llm: { backend: 'openai', baseUrl: NOWHERE },
    });
    const { code, stdout } = await tribunal(['demo'], { cwd });
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/SIMULATED[\s\S]*HOLD\.[\s\S]*ENTER long[\s\S]*EXIT long[\s\S]*tribunal init/),
    ]);
    expect(readdirSync(cwd).sort()).toEqual(['config.yaml', 'demo-report.html']);
  });
});
