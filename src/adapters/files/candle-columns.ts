import { InputError } from '../../domain/errors.js';
import { parseTime } from './parse-time.js';
import type { Row } from './sheet.js';
import { findColumn, type Shape, type Table } from './table.js';
import { CLOSE_TIME } from './time-reader.js';

/** A column's index, or -1 where the file has none. */
export type CandleColumns = Record<
  'open' | 'high' | 'low' | 'close' | 'volume' | 'takerBuyVolume' | 'closeTime',
  number
>;

/** As pandas flattens yfinance's header: `Close_BTC-USD`. */
const withTicker = (name: string): RegExp => new RegExp(`^${name}(?!time|date)[a-z\\d]{2,10}usdt?$`);

const price = (name: string, others: string): RegExp[] => [
  new RegExp(`^${name}$`),
  new RegExp(`^(\\d[a-z]?|24h)?(price)?${name.replace(/e$/, 'e?')}(ing)?(price|usdt?|last)?$`),
  new RegExp(`^(${others})$`),
  withTicker(name),
];

/** Beside English and Chinese, the names of Investing.com's other editions. */
const NAMES: Record<keyof CandleColumns, RegExp[]> = {
  open: price('open', 'o|[开開]([盘盤市][价價]?)?|eröffn(ung)?|apertura|abertura|ouv(erture)?|откр|açılış|始値|시가'),
  high: price('high', 'h|max|最?高[价價]?|hoch|máxim[oa]|massimo|plushaut|макс|yüksek|高値|고가'),
  low: price('low', 'l|min|最?低[价價]?|tief|m[ií]nim[oa]|plusbas|мин|düşük|安値|저가'),
  close: [
    ...price('close', 'c|收([盘盤市][价價]?)?|schluss|cierre|終値|종가'),
    /^(last|lastprice|price|zuletzt|[uú]ltimo|dernier|цена|şimdi)$/,
  ],
  volume: [
    /^(\d?volume|vol|v|basevolume|realvolume|(成交|交易)?量|volumen|объ[её]м|hac|出来高|거래량)$/,
    /^volume(?!usd|eur|to$|ma$|quote)/,
    /^volume(?!ma$)|^amount$/,
    /^tickvol(ume)?$/,
  ],
  takerBuyVolume: [/^takerbuy(base)?(asset)?(vol|volume)?$/],
  closeTime: [CLOSE_TIME],
};
const PRICES = ['open', 'high', 'low', 'close'] as const;

/** Where open, high, low and close follow the time: nearly everywhere, at Coinbase, at Bitfinex and KuCoin, and at Gate. */
const BARE_ORDERS = [
  [0, 1, 2, 3],
  [2, 1, 0, 3],
  [0, 2, 3, 1],
  [4, 2, 3, 1],
] as const;

export const CANDLE_SHAPE: Shape = {
  isHeader: (names) => PRICES.every((name) => findColumn(names, NAMES[name]) >= 0),
  bareWidth: 5,
  expected:
    'candles: columns named time, open, high, low, close and volume, or no header and those values in that order',
};

export function isPossible(open: number, high: number, low: number, close: number): boolean {
  return low > 0 && low <= open && low <= close && high >= open && high >= close;
}

function sampleNumber(cell = ''): number {
  return Number(cell.replace(',', '.'));
}

/** Names do not say which currency is the coin, but a volume that is another one times the price is not in coins. */
function volumeInCoins({ names, sample }: Table, { volume, close }: CandleColumns): number {
  const traded = sample.filter((row) => sampleNumber(row[volume]) > 0);
  const worth = (row: Row, column: number): number => sampleNumber(row[column]) * sampleNumber(row[close]);
  const fits = (column: number): boolean =>
    traded.filter((row) => Math.abs(worth(row, column) / sampleNumber(row[volume]) - 1) < 0.1).length >
    traded.length * 0.8;
  const inCoins = names.findIndex((name, column) => NAMES.volume.some((pattern) => pattern.test(name)) && fits(column));
  // At a price near one, every volume fits.
  return inCoins < 0 || fits(volume) ? volume : inCoins;
}

function namedColumns(table: Table): CandleColumns {
  const { file, names, sample } = table;
  const isRepeated = (name: string): boolean =>
    names.filter((other) => other === name || withTicker(name).test(other)).length > 1;
  if (PRICES.every(isRepeated)) {
    throw new InputError(`${file} holds several markets side by side. Save one market a file.`);
  }
  const entries = Object.entries(NAMES).map(([name, patterns]) => [name, findColumn(names, patterns)]);
  const columns = Object.fromEntries(entries) as CandleColumns;
  // MetaTrader brokers that report no traded volume still count ticks.
  const ticks = findColumn(names, [/^tickvol(ume)?$/]);
  const hasVolume = sample.some((row) => /[1-9]/.test(row[columns.volume] ?? ''));
  return { ...columns, volume: ticks >= 0 && !hasVolume ? ticks : volumeInCoins(table, columns) };
}

function bareColumns({ sample }: Table, start: number): CandleColumns {
  const rows = sample.map((row) => row.slice(start).map(sampleNumber));
  const fits = (order: readonly number[]): boolean =>
    rows.every((row) => isPossible(...(order.map((index) => row[index]) as [number, number, number, number])));
  const [open, high, low, close] = BARE_ORDERS.find(fits) ?? BARE_ORDERS[0];
  const [first = []] = sample;
  const width = first.length - start;
  const timeAt = (column: number): number => parseTime(first[column] ?? '', 'ymd');
  const isBinance = width >= 10 && timeAt(start + 5) > timeAt(start - 1);
  // Kraken's API puts the average price before the volume.
  const hasAverage =
    width === 7 && rows.every(([, top = 0, bottom = 0, , mean = 0]) => !mean || (mean >= bottom && mean <= top));
  // Gate has the volume first: in coins in its archives, but in its API the quote's, with the coins after the prices.
  const volume = open === 4 ? (width >= 7 ? 5 : 0) : hasAverage ? 5 : 4;
  return {
    open: start + open,
    high: start + high,
    low: start + low,
    close: start + close,
    volume: width > 4 ? start + volume : -1,
    takerBuyVolume: isBinance ? start + 8 : -1,
    closeTime: isBinance ? start + 5 : -1,
  };
}

/** `start` is the first column after the time. */
export function candleColumns(table: Table, start: number): CandleColumns {
  return table.names.length > 0 ? namedColumns(table) : bareColumns(table, start);
}
