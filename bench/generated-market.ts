import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { simulatedMarket } from '../src/adapters/replay/simulated-market.js';
import type { Candle } from '../src/domain/market/candle.js';
import type { SeriesName } from '../src/domain/market/history.js';
import { DAY_MS, isoDate, isoTime, MINUTE_MS } from '../src/domain/time.js';

const DAILY_FILES: Record<string, Record<string, SeriesName>> = {
  'funding.csv': { funding_rate: 'funding' },
  'fear_greed.csv': { value: 'fearGreed' },
  'open_interest.csv': { open_interest_usd: 'openInterest' },
  'dominance.csv': { btc_dominance: 'dominance' },
  'stablecoins.csv': { supply_usd: 'stablecoins' },
  'onchain.csv': {
    AdrActCnt: 'activeAddresses',
    TxCnt: 'transactions',
    HashRate: 'hashRate',
    CapMVRVCur: 'mvrv',
    FlowInExUSD: 'exchangeInflow',
    FlowOutExUSD: 'exchangeOutflow',
    SplyExNtv: 'exchangeSupply',
  },
};
const SUBJECTS = [
  'ETF demand',
  'miner sales',
  'options expiry',
  'a rate decision',
  'treasury buying',
  'a court ruling',
  'thin liquidity',
];
const MOVES = ['rallies on', 'slips after', 'holds steady despite', 'tests its range amid', 'draws traders before'];
const HEADLINES = 29_000;

function writeTable(file: string, header: string, rows: unknown[][]): void {
  writeFileSync(file, `${header}\n${rows.join('\n')}\n`);
}

function writeCandles(file: string, candles: readonly Candle[]): void {
  const rows = candles.map((c) => [c.time, c.open, c.high, c.low, c.close, c.volume]);
  writeTable(file, 'timestamp,open,high,low,close,volume', rows);
}

/** Writes 4h candles of coins that rise and fall together, with `days` to trade after the warm-up. */
export function writeBasket(folder: string, coins: number, days: number): string {
  const phases = [
    { days: 34, driftPct: 0 },
    ...Array.from({ length: days / 100 }, (_, index) => ({ days: 100, driftPct: index % 2 ? -0.3 : 0.35 })),
  ];
  mkdirSync(folder, { recursive: true });
  for (let coin = 0; coin < coins; coin++) {
    const { candles } = simulatedMarket({ seed: coin + 1, phases, timeframe: '4h', start: Date.UTC(1998, 0) });
    writeCandles(join(folder, `COIN${coin}USDT.csv`), candles);
  }
  return folder;
}

/** Writes a market folder of hourly candles in alternating trends. With `feeds` it has every optional file too. */
export function writeMarket(folder: string, days: number, feeds: boolean): string {
  const phases = Array.from({ length: Math.ceil(days / 100) }, (_, index) => ({
    days: 100,
    driftPct: index % 2 ? 0.35 : -0.3,
  }));
  const { candles, series } = simulatedMarket({ seed: 11, phases, feeds, start: Date.UTC(2019, 0) });
  mkdirSync(folder, { recursive: true });
  const write = (file: string, header: string, rows: unknown[][]): void => writeTable(join(folder, file), header, rows);
  writeCandles(join(folder, 'candles.csv'), candles);
  if (!feeds) return folder;

  for (const [file, columns] of Object.entries(DAILY_FILES)) {
    const lag = /funding|fear/.test(file) ? 0 : DAY_MS;
    const rows = (series.mvrv ?? []).map(({ knownAt }, day) => [
      isoDate(knownAt - lag),
      ...Object.values(columns).map((name) => series[name]?.[day]?.value),
    ]);
    write(file, ['date', ...Object.keys(columns)].join(), rows);
  }
  const end = candles.at(-1)?.time ?? 0;
  const headline = (index: number): string[] => [
    isoTime(end - (HEADLINES - index) * 4 * MINUTE_MS),
    `Bitcoin ${MOVES[index % 5]} ${SUBJECTS[index % 7]} as desk ${index} weighs ${SUBJECTS[(index >> 3) % 7]}`,
    'simulated',
  ];
  write(
    'news.csv',
    'datetime,headline,source',
    Array.from({ length: HEADLINES }, (_, index) => headline(index)),
  );
  return folder;
}
