import { describe, expect, it } from 'vitest';
import { timeframeMs } from '../../src/domain/market/candle.js';
import { HOUR_MS, isoTime } from '../../src/domain/time.js';
import { runBacktest } from '../support/backtests.js';
import { verdictOf } from '../support/context.js';

const START = Date.UTC(2024, 5, 1);
const at = (hours) => isoTime(START + hours * HOUR_MS);
const QUIET = [100, 100.5, 99.5, 100];

/** 900 candles that rise by 0.01 each to a close of 99.5, then the rows [open, high, low, close]. A null row is a gap. */
function marketOf(rows, series = {}, timeframe = '1h') {
  const ms = timeframeMs(timeframe);
  const warmUp = Array.from({ length: 900 }, (_, hour) => {
    const close = 99.5 - 0.01 * (899 - hour);
    return [close - 0.01, close + 0.5, close - 0.5, close];
  });
  const candles = [...warmUp, ...rows].flatMap((row, hour) =>
    row ? [{ time: START + (hour - 900) * ms, open: row[0], high: row[1], low: row[2], close: row[3], volume: 1 }] : [],
  );
  return { candles, timeframe, series, headlines: [] };
}

/** The judge gives these verdicts in turn, and then holds. */
function play(rows, { verdicts = [{ target: 110 }], series, settings, timeframe } = {}) {
  const left = [...verdicts];
  return runBacktest(marketOf(rows, series, timeframe), {
    settings: { risk: { profile: 'table' }, ...settings },
    bounds: { from: START },
    recast: (committee) => ({
      ...committee,
      judge: async (briefing) => verdictOf(briefing, left.shift() ?? { signal: 'HOLD' }),
    }),
  });
}

// Confidence 72 buys 75% of 10,000 at the open of 100: 75 coins at 100.02 after 2 bps of slippage, for 7,501.50 and a
// fee of 7.5015. The stop is 3% below the fill. An exit at P brings 75 × P × 0.9998, less 10 bps of that.
describe('a long of 75 from 100, with its stop at 97.0194 and its target at 110', () => {
  it.each([
    ['fills a touched stop at the stop', [QUIET, [100, 101, 96, 99]], 'stop', 2, '96.99999612', '-241.27679071'],
    [
      'fills a stop that the low only meets',
      [QUIET, [100, 101, 97.0194, 99]],
      'stop',
      2,
      '96.99999612',
      '-241.27679071',
    ],
    ['can be stopped in the candle of its entry', [[100, 101, 96, 99]], 'stop', 1, '96.99999612', '-241.27679071'],
    ['fills a gapped stop at the open', [QUIET, [90, 99, 89, 99]], 'stop', 2, '89.982', '-767.10015'],
    [
      'fills a stop after missing candles at the open',
      [QUIET, null, [90, 99, 89, 99]],
      'stop',
      3,
      '89.982',
      '-767.10015',
    ],
    ['fills a touched target at the target', [QUIET, [100, 112, 99, 101]], 'target', 2, '109.978', '731.10015'],
    ['fills a gapped target at the open', [QUIET, [115, 116, 100, 101]], 'target', 2, '114.977', '1105.650225'],
    [
      'lets the stop win when a candle touches both',
      [QUIET, [100, 112, 96, 111]],
      'stop',
      2,
      '96.99999612',
      '-241.27679071',
    ],
    [
      'takes the target when a finer candle shows that it came first',
      [QUIET, [100, 112, 99, 101], [101, 101, 96, 99]],
      'target',
      2,
      '109.978',
      '731.10015',
    ],
  ])('%s', async (_title, rows, exitReason, hours, exitPrice, pnl) => {
    const { result } = await play([...rows, QUIET, QUIET, QUIET, QUIET]);
    expect(result.trades).toMatchObject([
      { quantity: '75', entryTime: at(0), entryPrice: '100.02', exitTime: at(hours), exitPrice, exitReason, pnl },
    ]);
    expect(result.metrics.returnPct).toBeCloseTo(Number(pnl) / 100, 3);
    expect(Number(result.ledger.finalEquity)).toBeCloseTo(10_000 + Number(pnl), 6);
  });

  it('is stopped by a gap at a window before the decision, which then sees no position', async () => {
    const { result, decisions } = await play([QUIET, QUIET, QUIET, QUIET, [90, 99, 89, 99]]);
    expect(result.trades).toMatchObject([{ exitTime: at(4), exitPrice: '89.982', exitReason: 'stop' }]);
    expect(decisions[1].briefing.position).toBeNull();
  });

  it("fills the judge's exit at the next open", async () => {
    const rows = [QUIET, QUIET, QUIET, [100, 101, 100, 101], [102, 106, 102, 105]];
    const { result } = await play(rows, { verdicts: [{ target: 110 }, { signal: 'SELL' }] });
    expect(result.trades).toMatchObject([
      { exitTime: at(4), exitPrice: '101.9796', exitReason: 'judge', pnl: '131.82003' },
    ]);
  });

  it('is closed at the last close, with costs, when the data ends', async () => {
    const { result } = await play([QUIET, [100, 100, 98, 98], [98, 105, 98, 104]]);
    expect(result.trades).toMatchObject([
      { exitTime: at(3), exitPrice: '103.9792', exitReason: 'end_of_data', pnl: '281.64006' },
    ]);
    // The trough is 10,000 - 7,509.0015 + 75 × 98. Buy and hold: 103.9792 × 0.999 / (100.02 × 1.001).
    expect(result.metrics).toMatchObject({ returnPct: 2.8164, maxDrawdownPct: 1.59, timeInMarketPct: 100 });
    expect(result.buyAndHold.returnPct).toBeCloseTo(3.7507, 4);
    expect(result.warnings.join()).toContain('closed at the final close');
  });

  it('pays funding on a perpetual only while it is open', async () => {
    const funding = [-1, 1, 3].map((hours) => ({ knownAt: START + hours * HOUR_MS, value: 0.001 }));
    const settings = { exchange: { market: 'perpetual' } };
    const { result } = await play([QUIET, [100, 101, 96, 99], QUIET, QUIET], { series: { funding }, settings });
    expect(result.trades).toMatchObject([{ funding: '-7.5', pnl: '-248.77679071' }]);
  });

  it.each([0, 7])('pays funding stamped %i ms late at its exit, and not at its entry', async (lateMs) => {
    const funding = [
      { knownAt: START + lateMs, value: 0.001 },
      { knownAt: START + 4 * HOUR_MS + lateMs, value: 0.002 },
    ];
    const { result } = await play(Array(6).fill(QUIET), {
      verdicts: [{ target: 110 }, { signal: 'SELL' }],
      series: { funding },
      settings: { exchange: { market: 'perpetual' } },
    });
    expect(result.trades[0]).toMatchObject({ exitTime: at(4), funding: '-15' });
  });

  it('pays no funding at the close of the candle in which it reached its target', async () => {
    const funding = [1, 2].map((hours) => ({ knownAt: START + hours * HOUR_MS, value: 0.001 }));
    const settings = { exchange: { market: 'perpetual' } };
    const { result } = await play([QUIET, [100, 112, 99, 101], QUIET, QUIET], { series: { funding }, settings });
    expect(result.trades).toMatchObject([{ exitReason: 'target', funding: '-7.5' }]);
  });

  it('pays funding inside a daily candle on the last close', async () => {
    const funding = [8, 32].map((hours) => ({ knownAt: START + hours * HOUR_MS, value: 0.001 }));
    const { result } = await play(
      [
        [100, 108, 100, 108],
        [108, 108, 104, 104],
      ],
      {
        timeframe: '1d',
        series: { funding },
        settings: { exchange: { market: 'perpetual' } },
      },
    );
    // 75 × (99.5 + 108) × 0.001
    expect(result.trades).toMatchObject([{ quantity: '75', funding: '-15.5625' }]);
  });
});

// Sold at 99.98: 7,498.50 and a fee of 7.4985. Bought back at P × 1.0002.
describe('a short of 75 from 100, with its stop at 102.9794 and its target at 90', () => {
  it.each([
    ['lets the stop win when a candle touches both', [100, 104, 89, 90], 'stop', '102.99999588', '-241.72319069'],
    ['fills a gapped stop at the open', [110, 111, 100, 100], 'stop', '110.022', '-768.90015'],
    ['fills a touched target at the target', [100, 101, 88, 99], 'target', '90.018', '732.90015'],
  ])('%s', async (_title, row, exitReason, exitPrice, pnl) => {
    const { result } = await play([QUIET, row, QUIET, QUIET], {
      verdicts: [{ signal: 'SELL', target: 90 }],
      settings: { exchange: { market: 'perpetual' } },
    });
    expect(result.trades).toMatchObject([
      { side: 'short', entryPrice: '99.98', exitTime: at(2), exitReason, exitPrice, pnl },
    ]);
  });
});

it('trails a trend trade past its target, risk.trailAtr ATRs behind the best close', async () => {
  // Every 4h candle before the entry spans 1.03, so that is the ATR. The next spans 13, from 99.5 to 112.5.
  const atr = (13 * 1.03 + 13) / 14;
  const rows = [QUIET, [100, 105, 100, 105], [105, 112.5, 105, 112], [112, 112, 111, 112], [112, 112, 99, 100], QUIET];
  const { result } = await play(rows, { settings: { risk: { profile: 'adaptive', trailAtr: 6 } } });
  expect(result.trades).toMatchObject([{ exitReason: 'trailing_stop', exitTime: at(5) }]);
  expect(Number(result.trades[0].exitPrice)).toBeCloseTo((112 - 6 * atr) * 0.9998, 3);
});

it('holds a window that falls inside a candle until the next open', async () => {
  const settings = { schedule: { cron: '30 0 * * *', timezone: 'UTC' } };
  const { result } = await play([[90, 100, 90, 100], QUIET, QUIET], { settings });
  expect(result.trades).toMatchObject([{ entryTime: at(1), entryPrice: '100.02' }]);
});

it.each([
  ['BTC/USDT', 'ETH/USDT'],
  ['ETH/USDT', 'BTC/USDT'],
])('fills %s and %s each at its own next open when one has a gap', async (...symbols) => {
  const markets = {
    'BTC/USDT': marketOf([QUIET, QUIET, QUIET]),
    'ETH/USDT': marketOf([null, [102, 103, 101, 102], [102, 103, 101, 102]]),
  };
  const { result } = await runBacktest(Object.fromEntries(symbols.map((symbol) => [symbol, markets[symbol]])), {
    settings: { risk: { profile: 'table' } },
    bounds: { from: START },
    recast: (committee) => ({ ...committee, judge: async (briefing) => verdictOf(briefing, { target: 115 }) }),
  });
  expect(result.trades.map(({ symbol, entryTime, entryPrice }) => [symbol, entryTime, entryPrice]).sort()).toEqual([
    ['BTC/USDT', at(0), '100.02'],
    ['ETH/USDT', at(1), '102.0204'],
  ]);
});
