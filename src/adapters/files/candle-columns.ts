import { InputError } from '../../domain/errors.js';
import { parseTime } from './parse-time.js';
import { findColumn, type Shape, type Table } from './table.js';
import { CLOSE_TIME } from './time-reader.js';

/** A column's index, or -1 where the file has none. */
export type CandleColumns = Record<
  'open' | 'high' | 'low' | 'close' | 'volume' | 'takerBuyVolume' | 'closeTime' | 'symbol',
  number
>;

const price = (name: string, others: string): RegExp[] => [
  new RegExp(`^${name}$`),
  new RegExp(`^(\\d[a-z]?)?(price)?${name}(ing)?(price|usdt?|last)?$`),
  new RegExp(`^(${others})$`),
];

const NAMES: Record<keyof CandleColumns, RegExp[]> = {
  open: price('open', 'o|开盘价?'),
  high: price('high', 'h|max|最?高价?'),
  low: price('low', 'l|min|最?低价?'),
  close: [...price('close', 'c|收盘价?'), /^(last|lastprice|price)$/],
  volume: [
    /^(\d?volume|vol|v|basevolume|realvolume|成交量|交易量)$/,
    /^volume(?!usd|eur|to$|ma$|quote)/,
    /^volume(?!ma$)/,
    /^tickvol(ume)?$/,
  ],
  takerBuyVolume: [/^takerbuy(base)?(asset)?(vol|volume)?$/],
  closeTime: [CLOSE_TIME],
  symbol: [/^(symbol|ticker|pair)$/],
};
const PRICES = ['open', 'high', 'low', 'close'] as const;

/** Where open, high, low and close follow the time: nearly everywhere, at Coinbase, and at Bitfinex and KuCoin. */
const BARE_ORDERS = [
  [0, 1, 2, 3],
  [2, 1, 0, 3],
  [0, 2, 3, 1],
] as const;

export const CANDLE_SHAPE: Shape = {
  isHeader: (names) => PRICES.every((name) => findColumn(names, NAMES[name]) >= 0),
  bareWidth: 5,
  expected: 'candles: columns named time, open, high, low, close and volume, or those values in that order',
};

export function isPossible(open: number, high: number, low: number, close: number): boolean {
  return low > 0 && low <= open && low <= close && high >= open && high >= close;
}

function namedColumns({ file, names, sample }: Table): CandleColumns {
  if (PRICES.every((name) => names.indexOf(name) < names.lastIndexOf(name))) {
    throw new InputError(`${file} holds several markets side by side. Save one market a file.`);
  }
  const entries = Object.entries(NAMES).map(([name, patterns]) => [name, findColumn(names, patterns)]);
  const columns = Object.fromEntries(entries) as CandleColumns;
  // MetaTrader brokers that report no traded volume still count ticks.
  const ticks = findColumn(names, [/^tickvol(ume)?$/]);
  const hasVolume = sample.some((row) => /[1-9]/.test(row[columns.volume] ?? ''));
  return ticks >= 0 && !hasVolume ? { ...columns, volume: ticks } : columns;
}

function bareColumns({ sample }: Table, start: number): CandleColumns {
  const rows = sample.map((row) => row.slice(start).map((cell) => Number(cell.replace(',', '.'))));
  const fits = (order: readonly number[]): boolean =>
    rows.every((row) => isPossible(...(order.map((index) => row[index]) as [number, number, number, number])));
  const [open, high, low, close] = BARE_ORDERS.find(fits) ?? BARE_ORDERS[0];
  const [first = []] = sample;
  const isBinance = first.length >= 11 && parseTime(first[6] ?? '', 'ymd') > parseTime(first[0] ?? '', 'ymd');
  // Kraken's API puts the average price before the volume.
  const hasAverage =
    first.length === 8 && rows.every(([, top = 0, bottom = 0, , mean = 0]) => !mean || (mean >= bottom && mean <= top));
  return {
    open: start + open,
    high: start + high,
    low: start + low,
    close: start + close,
    volume: first.length > start + 4 ? start + (hasAverage ? 5 : 4) : -1,
    takerBuyVolume: isBinance ? 9 : -1,
    closeTime: isBinance ? 6 : -1,
    symbol: -1,
  };
}

/** `start` is the first column after the time. */
export function candleColumns(table: Table, start: number): CandleColumns {
  return table.names.length > 0 ? namedColumns(table) : bareColumns(table, start);
}
