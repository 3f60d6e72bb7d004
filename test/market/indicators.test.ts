import fc from 'fast-check';
import { median } from 'simple-statistics';
import { describe, expect, it } from 'vitest';
import { simulatedMarket } from '../../src/adapters/replay/simulated-market.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import { candleEnd } from '../../src/domain/market/candle.js';
import { IndicatorFold, readIndicators } from '../../src/domain/market/indicators.js';
import { detectRegime } from '../../src/domain/market/regime.js';
import { resample } from '../../src/domain/market/resample.js';
import { RollingMedian } from '../../src/domain/market/rolling-median.js';

const HOUR = 3_600_000;
const limits = parseSettings({}).regime;
const series = (count, priceAt, range = 0) =>
  Array.from({ length: count }, (_, index) => {
    const close = priceAt(index);
    return { time: index * 4 * HOUR, open: close, high: close + range, low: close - range, close, volume: 1 };
  });

describe('indicators', () => {
  it('match the closed forms of a straight line', () => {
    // On a line of slope 1, an average of n lags by (n - 1) / 2, and n closes have a deviation of √((n² - 1) / 12).
    const { facts, closeTime } = readIndicators(
      series(500, (index) => 501 + index, 1),
      '4h',
    );
    expect(closeTime).toBe(500 * 4 * HOUR);
    expect(facts).toMatchObject({ close: 1000, ema20: 990.5, ema50: 975.5, sma_50d: 850.5, rsi: 100, adx: 100 });
    expect(facts).toMatchObject({
      atr: 2,
      plus_di: 50,
      minus_di: 0,
      support: 940,
      resistance: 1001,
      macd_histogram: 0,
    });
    expect(facts.bb_upper).toBeCloseTo(990.5 + 2 * Math.sqrt(399 / 12), 3);
    expect(facts.change_24h_pct).toBe(0.6);
  });

  it('give the same reading from 500 candles as from the whole history', () => {
    const { candles } = simulatedMarket({ seed: 3, timeframe: '4h', phases: [{ days: 400, driftPct: 0 }] });
    const fold = new IndicatorFold(candles, '4h');
    fold.readAt(200);
    const whole = fold.readAt(candles.length).facts;
    const live = readIndicators(candles.slice(-500), '4h').facts;
    for (const [name, value] of Object.entries(whole)) expect(live[name], name).toBeCloseTo(value, 2);
  });

  it.each([
    ['always flat', series(500, () => 100)],
    ['flat after a trend', series(500, (index) => 100 + Math.min(index, 300))],
  ])('give a reason and no NaN when %s', (_name, candles) => {
    const { facts } = readIndicators(candles, '4h');
    expect(Object.values(facts).every(Number.isFinite)).toBe(true);
    expect(facts.rsi).toBeUndefined();
    expect(detectRegime(facts, limits)).toMatchObject({
      name: 'UNCLEAR',
      adx: null,
      reason: expect.stringMatching(/not moved/),
    });
  });

  it('recover from a flat start', () => {
    const { facts } = readIndicators(
      series(500, (index) => 100 + Math.max(0, index - 40)),
      '4h',
    );
    expect(facts.adx).toBe(100);
  });

  it('refuse a short series with both counts', () => {
    expect(() =>
      readIndicators(
        series(199, () => 1),
        '4h',
      ),
    ).toThrow(/199 closed 4h candles.*need 200/);
  });

  it('keep a rolling median equal to a sorted one', () => {
    fc.assert(
      fc.property(
        fc.array(fc.integer({ min: 0, max: 9 }), { minLength: 1, maxLength: 60 }),
        fc.integer({ min: 1, max: 12 }),
        (values, size) => {
          const rolling = new RollingMedian(size);
          for (const value of values) rolling.add(value);
          expect(rolling.median()).toBe(median(values.slice(-size)));
        },
      ),
      { seed: 1 },
    );
  });
});

describe('the regime', () => {
  it.each([
    [{ adx: 40, volatility_ratio: 1.5 }, 'VOLATILE'],
    [{ adx: 25.01, volatility_ratio: 1.49 }, 'TRENDING'],
    [{ adx: 25 }, 'UNCLEAR'],
    [{ adx: 20 }, 'UNCLEAR'],
    [{ adx: 19.99 }, 'RANGING'],
  ])('of %o is %s', (facts, name) => {
    expect(detectRegime({ plus_di: 10, minus_di: 20, ...facts }, limits)).toMatchObject({ name, direction: -1 });
  });
});

describe('resampling', () => {
  const hour = (index, open, high, low, close) => ({ time: index * HOUR, open, high, low, close, volume: 1 });

  it('joins hours, and drops a last candle that has not closed', () => {
    const hours = [hour(0, 5, 6, 4, 5), hour(1, 5, 9, 5, 8), hour(3, 8, 8, 2, 3), hour(4, 3, 99, 3, 99)];
    expect(resample(hours, '1h', '4h')).toEqual([{ time: 0, open: 5, high: 9, low: 2, close: 3, volume: 3 }]);
  });

  it('refuses candles that do not divide the timeframe', () => {
    expect(() => resample([], '3h', '4h')).toThrow(/3h candles cannot be joined into 4h/);
  });

  it('ends a month by the calendar of its own zone', () => {
    expect(candleEnd(Date.parse('2024-03-01T00:00+09:00'), '1M')).toBe(Date.parse('2024-04-01T00:00+09:00'));
  });
});
