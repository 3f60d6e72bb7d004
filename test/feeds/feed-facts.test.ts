import fc from 'fast-check';
import { expect, test } from 'vitest';
import { feedFactReader } from '../../src/domain/market/feed-facts.js';
import { feedReader } from '../../src/domain/market/feed-reading.js';
import { DAY_MS, HOUR_MS } from '../../src/domain/time.js';

const START = Date.UTC(2024, 0, 1, 3);
const day = (index) => START + index * DAY_MS;
const daily = (value, days = 41) => Array.from({ length: days }, (_, i) => ({ knownAt: day(i), value: value(i) }));

const SERIES = {
  exchangeInflow: daily((i) => 1e9 + i * 1e6),
  exchangeOutflow: daily(() => 1.1e9),
  exchangeSupply: daily((i) => 2100 - i * 10),
  stablecoins: daily((i) => 123_456_789_000 + i * 1e9),
  openInterest: daily((i) => (i + 7) * 1e8),
  fearGreed: daily((i) => 90 - i),
  mvrv: daily(() => 2.34567),
  activeAddresses: daily((i) => 993 + i),
  transactions: daily((i) => (i > 20 ? 50 : 100)),
  hashRate: daily(() => 7e8),
  dominance: daily((i) => 50 + i / 8),
  // Every eight hours, some a moment late: 0.01%, and 0.031% at the end.
  funding: Array.from({ length: 121 }, (_, i) => ({
    knownAt: START + i * 8 * HOUR_MS + (i % 2) * 7,
    value: i === 120 ? 0.00031 : 0.0001,
  })),
  takerBuyShare: [{ knownAt: day(40), value: 0.53 }],
};

test('every fact has the value worked out on paper', () => {
  const { facts, knownAt } = feedFactReader(SERIES)(day(40) + HOUR_MS);
  expect(facts).toEqual({
    exchange_netflow_usd: -60e6,
    exchange_netflow_7d_usd: -441e6,
    exchange_supply_change_30d_pct: -15,
    stablecoin_supply_usd: 163_500_000_000,
    stablecoin_change_30d_pct: 22.48,
    open_interest_usd: 4.7e9,
    open_interest_change_7d_pct: 17.5,
    fear_greed: 50,
    fear_greed_change_7d: -7,
    mvrv: 2.346,
    active_addresses: 1033,
    active_addresses_change_30d_pct: 3,
    transactions_change_30d_pct: -50,
    hash_rate_change_30d_pct: 0,
    btc_dominance_pct: 55,
    btc_dominance_change_30d: 3.75,
    funding_rate_pct: 0.031,
    funding_7d_mean_pct: 0.011,
    volume_delta_pct: 6,
  });
  expect(knownAt).toEqual(Object.fromEntries(Object.keys(facts).map((name) => [name, day(40)])));
});

test('a row counts from the moment it is known until its series goes stale', () => {
  const at = feedFactReader(SERIES);
  const times = [START - 1, day(40) - 1, day(40), day(43) - 1, day(43)];
  expect(times.map((time) => at(time).facts.fear_greed)).toEqual([undefined, 51, 50, 50, undefined]);
  expect(at(day(41)).facts).not.toHaveProperty('funding_rate_pct');
});

test('a short series, a hole or a zero gives no change and no sum', () => {
  const holed = (list) => list.filter((_, i) => i !== 38 && (i < 5 || i > 15));
  const series = {
    fearGreed: daily(() => 40).slice(-3),
    exchangeInflow: holed(SERIES.exchangeInflow),
    exchangeOutflow: SERIES.exchangeOutflow,
    dominance: holed(SERIES.dominance),
    exchangeSupply: daily((i) => (i > 20 ? 5 : 0)),
  };
  expect(feedFactReader(series)(day(40)).facts).toEqual({
    fear_greed: 40,
    exchange_netflow_usd: -60e6,
    btc_dominance_pct: 55,
  });
});

test('a reading depends on nothing later than its time, nor on what was asked before', () => {
  const headlines = Array.from({ length: 300 }, (_, i) => ({
    time: START + i * 3.5 * HOUR_MS,
    title: `Bitcoin ${i % 3 ? 'rises' : 'falls'} story ${i % 5}`,
    source: 'wire',
  }));
  const readAt = feedReader({ series: SERIES, headlines }, 'BTC/USDT', 5);
  fc.assert(
    fc.property(fc.integer({ min: -24, max: 46 * 24 }), (hours) => {
      const at = START + hours * HOUR_MS;
      const known = Object.entries(SERIES).map(([name, list]) => [name, list.filter(({ knownAt }) => knownAt <= at)]);
      const past = { series: Object.fromEntries(known), headlines: headlines.filter(({ time }) => time <= at) };
      expect(readAt(at)).toEqual(feedReader(past, 'BTC/USDT', 5)(at));
    }),
    { seed: 1, numRuns: 200 },
  );
});
