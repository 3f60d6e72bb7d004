import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { type Candle, type Timeframe, timeframeMs } from '../../domain/market/candle.js';
import type { FeedSeries, MarketHistory, SeriesName } from '../../domain/market/history.js';
import { priceScale, round } from '../../domain/market/window-facts.js';
import { DAY_MS, HOUR_MS } from '../../domain/time.js';

export interface Phase {
  days: number;
  /** The expected move of a day. */
  driftPct: number;
}

export interface Simulation {
  seed: number;
  phases: readonly Phase[];
  /** The standard deviation of a day's move. */
  volatilityPct?: number;
  timeframe?: Timeframe;
  start?: number;
  price?: number;
  /** Adds daily on-chain, sentiment and fundamental series. They follow the price and say nothing of its future. */
  feeds?: boolean;
}

type Normal = () => number;

function normalFrom(seed: number): Normal {
  const generator = xoroshiro128plus(seed);
  // Close seeds give close first values, which a jump removes.
  generator.jump();
  return () =>
    Math.sqrt(-2 * Math.log(1 - uniformFloat64(generator))) * Math.cos(2 * Math.PI * uniformFloat64(generator));
}

function simulateSeries(candles: readonly Candle[], perDay: number, normal: Normal): FeedSeries {
  const series: FeedSeries = {};
  for (let day = 1; day * perDay <= candles.length; day++) {
    const closeOn = (other: number): number => (candles[Math.max(0, other * perDay - 1)] as Candle).close;
    const month = Math.log(closeOn(day) / closeOn(day - 30));
    const growth = closeOn(day) / closeOn(0);
    const values: Partial<Record<SeriesName, number>> = {
      fearGreed: Math.round(50 + 40 * Math.tanh(3 * month + 0.1 * normal())),
      funding: 0.0001 * (1 + 5 * month + 0.3 * normal()),
      openInterest: 3e10 * growth * (1 + 0.01 * normal()),
      dominance: 55 + 5 * month + 0.1 * normal(),
      stablecoins: 2e11 * (1 + day / 2000),
      activeAddresses: Math.round(8e5 * (1 + month / 2 + 0.03 * normal())),
      transactions: Math.round(4e5 * (1 + month / 3 + 0.03 * normal())),
      hashRate: 8e8 * (1 + day / 1000 + 0.02 * normal()),
      mvrv: 1.7 * Math.sqrt(growth),
      exchangeInflow: 2e9 * (1 - month / 2 + 0.05 * normal()),
      exchangeOutflow: 2e9 * (1 + 0.05 * normal()),
      exchangeSupply: 2.8e6 * growth ** -0.05,
    };
    const knownAt = (candles[0] as Candle).time + day * DAY_MS + 3 * HOUR_MS;
    for (const [name, value] of Object.entries(values) as [SeriesName, number][]) {
      series[name] ??= [];
      series[name].push({ knownAt, value });
    }
  }
  return series;
}

/** A random walk whose drift changes by phase. The same seed gives the same market. */
export function simulatedMarket(simulation: Simulation): MarketHistory {
  const {
    seed,
    phases,
    volatilityPct = 2,
    timeframe = '1h',
    start = Date.UTC(2024, 0, 1),
    price = 50_000,
  } = simulation;
  const normal = normalFrom(seed);
  const stepMs = timeframeMs(timeframe);
  const perDay = DAY_MS / stepMs;
  const sigma = volatilityPct / 100 / Math.sqrt(perDay);
  const scale = priceScale(price) / 10;
  const candles: Candle[] = [];
  let open = price;
  for (const { days, driftPct } of phases) {
    for (let step = 0; step < days * perDay; step++) {
      const move = driftPct / 100 / perDay - sigma ** 2 / 2 + sigma * normal();
      const close = Math.max(1 / scale, round(open * Math.exp(move), scale));
      const wick = (): number => Math.exp((sigma * Math.abs(normal())) / 2);
      const high = round(Math.max(open, close) * wick(), scale);
      const low = round(Math.min(open, close) / wick(), scale);
      const volume = round(500 * Math.exp(0.3 * normal()) * (1 + Math.abs(move) / sigma), 1000);
      const takerBuyVolume = round((volume * (1 + 0.2 * Math.tanh(move / sigma))) / 2, 1000);
      candles.push({ time: start + candles.length * stepMs, open, high, low, close, volume, takerBuyVolume });
      open = close;
    }
  }
  const series = simulation.feeds ? simulateSeries(candles, perDay, normal) : {};
  return { candles, timeframe, series, headlines: [] };
}
