import { basename, dirname, resolve } from 'node:path';
import type { Timeframe } from '../../domain/market/candle.js';
import { COIN_NAMES } from '../../domain/market/coin-names.js';

/** What the name of a candle file or market folder says. */
export interface MarketName {
  base: string;
  quote: string | undefined;
  timeframe: Timeframe | undefined;
}

export const TABLE_FILE = /\.(csv|tsv|txt|jsonl?)(\.gz)?$/i;

/** USD comes before BUSD and TUSD, so that APTUSD is APT in dollars. */
const QUOTES = 'USDT USDC FDUSD USD BUSD TUSD DAI EUR GBP JPY KRW TRY BRL AUD CAD CHF BTC ETH BNB'.split(' ');
/** Coins whose tickers look like pairs. */
const WHOLE = new Set(['STETH', 'WSTETH', 'WBETH', 'CBETH', 'WEETH', 'CBBTC', 'FDUSD', 'PYUSD', 'RLUSD']);
/** Words that exporters put before the coin. */
const SOURCES = /^(BINANCE|BYBIT|OKX|KRAKEN|COINBASE|BITSTAMP|BITFINEX|KUCOIN|GEMINI|SPOT|\d+[MHDW]?)$/;

function splitPair(word: string, quotes: readonly string[]): [base: string, quote: string] | undefined {
  if (WHOLE.has(word)) return undefined;
  const splits = quotes
    .filter((quote) => word.endsWith(quote) && word.length - quote.length >= (quote.length > 3 ? 1 : 2))
    .map((quote): [string, string] => [word.slice(0, -quote.length), quote]);
  return splits.find(([base]) => base in COIN_NAMES) ?? splits[0];
}

/** `Bitcoin Cash Historical Data` is BCH, so the longest name wins. */
function tickerOf(words: readonly string[]): string | undefined {
  const text = `${words.join(' ').toLowerCase()} `;
  const matches = Object.entries(COIN_NAMES).flatMap(([ticker, names]) =>
    names.filter((name) => text.startsWith(`${name} `)).map((name) => ({ ticker, name })),
  );
  return matches.sort((a, b) => b.name.length - a.name.length)[0]?.ticker;
}

/** `eth/`, `eth/candles.csv`, `ETH_USDT-4h.json` and `Binance_ETHUSDT_1h.csv` all name ETH. */
export function readMarketName(path: string, usualQuote: string): MarketName {
  const file = resolve(path);
  const name = basename(/^candles\./i.test(basename(file)) ? dirname(file) : file).replace(TABLE_FILE, '');
  const parts = name.match(/[\p{L}\d]+/gu) ?? [];
  const timeframe = parts.findLast((part) => /^\d+[mhdwM]$/.test(part)) as Timeframe | undefined;
  const words = parts.map((part) => part.toUpperCase());
  while (words.length > 1 && SOURCES.test(words[0] as string)) words.shift();

  const quotes = [usualQuote, ...QUOTES];
  for (const [index, word] of words.entries()) {
    const next = words[index + 1];
    const pair = next && quotes.includes(next) ? [word, next] : splitPair(word, quotes);
    if (pair) return { base: pair[0] as string, quote: pair[1], timeframe };
  }
  return { base: tickerOf(words) ?? words[0] ?? '', quote: undefined, timeframe };
}
