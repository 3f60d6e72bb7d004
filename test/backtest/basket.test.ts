import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { simulatedMarket } from '../../src/adapters/replay/simulated-market.js';
import { DAY_MS, isoTime } from '../../src/domain/time.js';
import { runBacktest } from '../support/backtests.js';
import { scratch, tribunal, writeCandles, writeConfig } from '../support/cli.js';
import { verdictOf } from '../support/context.js';

const START = Date.UTC(2024, 0, 1);
const day = (days) => START + days * DAY_MS;

/** Rises by 1 a day from 100 on day 0. It has its 200 candles 33 days and 8 hours after `from`. */
function rising(from, to) {
  const candles = Array.from({ length: (to - from) * 6 }, (_, index) => {
    const [open, close] = [100 + from + index / 6, 100 + from + (index + 1) / 6];
    return { time: day(from + index / 6), open, high: close + 0.5, low: open - 0.5, close, volume: 1 };
  });
  return {
    candles: candles.map((each) => ({ ...each, time: Math.round(each.time) })),
    timeframe: '4h',
    series: {},
    headlines: [],
  };
}

const alwaysLong = {
  settings: { risk: { profile: 'table' }, exchange: { feeBps: 0, slippageBps: 0 } },
  recast: (committee) => ({ ...committee, judge: async (briefing) => verdictOf(briefing, { target: 1000 }) }),
};

describe('coins that join and leave', () => {
  const markets = { 'BTC/USDT': rising(0, 100), 'OLD/USDT': rising(0, 50), 'NEW/USDT': rising(30, 100) };

  it('are each decided from their own warm-up to their own end', async () => {
    const { result } = await runBacktest(markets, alwaysLong);
    expect(result).toMatchObject({ from: '2024-02-03T08:00:00.000Z', to: isoTime(day(100)) });
    expect(result.bySymbol).toMatchObject({
      'OLD/USDT': { from: result.from, to: isoTime(day(50)) },
      'NEW/USDT': { from: '2024-03-04T08:00:00.000Z', to: result.to },
    });
    expect(
      result.trades.map(({ symbol, exitReason, exitPrice, exitTime }) => [symbol, exitReason, exitPrice, exitTime]),
    ).toEqual([
      ['OLD/USDT', 'candles_ended', '150', isoTime(day(50))],
      ['BTC/USDT', 'end_of_data', '200', result.to],
      ['NEW/USDT', 'end_of_data', '200', result.to],
    ]);
    // All three have one price, so holding them in any shares gives the same.
    expect(result.buyAndHold.returnPct).toBeCloseTo(100 * (200 / (133 + 1 / 3) - 1), 3);
    expect(result.warnings.join('\n')).toMatch(/flatters the past.*NEW\/USDT on 2024-03-04.*OLD\/USDT on 2024-02-20/s);
  });

  it('change no decision before they join', async () => {
    const phases = [{ days: 100, driftPct: 0.8 }];
    const btc = simulatedMarket({ seed: 2, phases, timeframe: '4h' });
    const early = async (others) => {
      const { decisions } = await runBacktest({ 'BTC/USDT': btc, ...others });
      return decisions.filter(({ asOf }) => asOf < day(90)).map(({ versions: _, ...decision }) => decision);
    };
    const alone = await early({});
    expect(alone.some(({ action }) => action.kind === 'enter')).toBe(true);
    expect(await early({ 'NEW/USDT': rising(60, 100) })).toEqual(alone);
  });

  it.each([
    [{ from: day(70) }, 'OLD/USDT (can be traded from 2024-02-03 to 2024-02-20)'],
    [{ to: day(45) }, 'NEW/USDT (can be traded from 2024-03-04 to 2024-04-10)'],
  ])('are named when the bounds %j leave them out', async (bounds, named) => {
    const { result } = await runBacktest(markets, { ...alwaysLong, bounds });
    expect(result.warnings).toContain(`Never decided in this period: ${named}.`);
    expect(result.bySymbol[named.split(' ')[0]]).toMatchObject({ decisions: 0, trades: 0, from: null });
  });

  it('may leave the basket empty for a while', async () => {
    const { result } = await runBacktest({ 'OLD/USDT': rising(0, 50), 'NEW/USDT': rising(30, 100) }, alwaysLong);
    expect(result.buyAndHold.returnPct).toBeCloseTo(100 * ((150 / (133 + 1 / 3)) * (200 / (163 + 1 / 3)) - 1), 3);
  });
});

it('holds a position through a long gap, and names the gap, a short history and coarser candles', async () => {
  const whole = rising(0, 100);
  const holed = { ...whole, candles: whole.candles.filter(({ time }) => time < day(50) || time >= day(70)) };
  const { result } = await runBacktest(
    { 'BTC/USDT': whole, 'GAP/USDT': holed, 'TINY/USDT': rising(90, 100) },
    alwaysLong,
  );
  expect(result.trades.map(({ exitTime }) => exitTime)).toEqual([result.to, result.to]);
  expect(result.warnings.join('\n')).toMatch(
    /TINY\/USDT \(only 60 4h candles\).*GAP\/USDT from 2024-02-20 to 2024-03-11/s,
  );

  const daily = simulatedMarket({ seed: 2, phases: [{ days: 210, driftPct: 0 }], timeframe: '1d' });
  const mixed = await runBacktest({ 'BTC/USDT': rising(0, 210), 'DAY/USDT': daily });
  expect(mixed.result.warnings[0]).toMatch(/^The candles of DAY\/USDT are 1d.*all decisions were made on 1d/);
});

describe('a folder on the command line', () => {
  function setUp() {
    const cwd = scratch();
    mkdirSync(join(cwd, 'coins'));
    writeCandles(join(cwd, 'coins', 'BTCUSDT.csv'), rising(0, 50).candles);
    writeCandles(join(cwd, 'coins', 'eth.csv'), rising(10, 50).candles);
    return { cwd, run: (...args) => tribunal([...args, '--json'], { cwd }) };
  }

  it('is replayed whole whatever the settings list, or in the part that is named', async () => {
    const { cwd, run } = setUp();
    writeConfig(cwd, { symbols: ['BTC/USDT', 'SOL/USDT'], risk: { allocationPct: { 'SOL/USDT': 90 } } });
    const whole = (await run('backtest', '--market', 'coins')).json();
    expect(whole.symbols).toEqual(['BTC/USDT', 'ETH/USDT']);
    expect(whole.warnings[0]).toContain('it adds ETH/USDT, and lacks SOL/USDT');
    expect((await run('compare', 'eth/usdt', '--market', 'coins')).json().symbols).toEqual(['ETH/USDT']);
  });

  it('is listed by inspect, and gives debate the symbol that is named', async () => {
    const { run } = setUp();
    expect((await run('inspect', 'coins')).json().symbols).toMatchObject({
      'BTC/USDT': { candles: 300 },
      'ETH/USDT': { candles: 240 },
    });
    expect((await run('debate', 'ETH/USDT', '--market', 'coins')).json()).toMatchObject({ symbol: 'ETH/USDT' });
    expect((await run('debate', 'SOL/USDT', '--market', 'coins')).stderr).toContain('It holds BTC/USDT and ETH/USDT');
  });
});
