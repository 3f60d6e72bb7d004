import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { InputError } from '../../domain/errors.js';
import { listed } from '../../domain/listed.js';
import { timeframeMs } from '../../domain/market/candle.js';
import { COIN_NAMES } from '../../domain/market/coin-names.js';
import type { MarketHistory } from '../../domain/market/history.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import { type Settings, symbolSchema } from '../../domain/settings/settings.js';
import type { FileOptions } from './file-options.js';
import { isMarketFolder, type MarketFiles, readMarket } from './market-folder.js';
import { type MarketName, readMarketName, TABLE_FILE } from './market-name.js';
import { type Origin, originOf } from './origin.js';
import { remedyFor } from './read-text.js';
import { ShapeError } from './table.js';

export interface BasketMarket extends MarketFiles {
  timeframe: MarketHistory['timeframe'];
  path: string;
  origin: Origin | undefined;
}

export interface Basket {
  /** By symbol, in the order of the alphabet unless symbols were named. */
  markets: Map<string, BasketMarket>;
  /** What was left out, and why. */
  warnings: string[];
}

interface Entry extends MarketName {
  path: string;
  origin: Origin | undefined;
}

type Choice = Pick<Settings, 'symbols' | 'timeframe'>;

/** freqtrade keeps these beside its candles, in the same shape and under the same symbol. */
const NOT_CANDLES = /-(funding_rate|mark|index|premiumIndex|trades)\./i;

function namesOf(entries: readonly { path: string }[]): string {
  return listed(entries.map(({ path }) => basename(path)));
}

function isFolder(path: string): Promise<boolean> {
  return stat(path).then(
    (stats) => stats.isDirectory(),
    () => false,
  );
}

/** A folder with no candles.csv of its own. */
export async function isBasket(path: string): Promise<boolean> {
  return (await isFolder(path)) && !(await isMarketFolder(path));
}

async function entryAt(path: string, usualQuote: string): Promise<Entry | undefined> {
  const origin = await originOf(path);
  if (origin) return { path, origin, ...splitSymbol(origin.symbol), timeframe: origin.timeframe };
  const name = readMarketName(path, usualQuote);
  // A coin in a format that cannot be read gets the reader's remedy.
  const isFile = TABLE_FILE.test(path) || (name.quote !== undefined && remedyFor(path) !== undefined);
  const isMarket = (await isFolder(path)) ? await isMarketFolder(path) : isFile && !NOT_CANDLES.test(path);
  const isNamed = symbolSchema.safeParse(`${name.base}/${usualQuote}`).success;
  return isMarket && isNamed ? { path, origin, ...name } : undefined;
}

/** One ledger has one currency: the wanted one if any name states it, or else the commonest. */
function quoteOf(entries: readonly Entry[], wanted: string): string {
  const quotes = entries.flatMap(({ quote }) => quote ?? []);
  const times = (quote: string): number => quotes.filter((other) => other === quote).length;
  return quotes.includes(wanted) ? wanted : (quotes.toSorted((a, b) => times(b) - times(a))[0] ?? wanted);
}

/** Of one symbol's timeframes, the decisions' own or the nearest that makes it up. An archive yields to its contents. */
function chooseFile(symbol: string, entries: Entry[], { timeframe }: Choice): Entry {
  const readable = entries.filter(({ path }) => !remedyFor(path));
  const files = readable.length > 0 ? readable : entries;
  if (files.length === 1) return files[0] as Entry;
  const lengthOf = (entry: Entry): number => (entry.timeframe ? timeframeMs(entry.timeframe) : Number.NaN);
  const fitting = files.filter((entry) => timeframeMs(timeframe) % lengthOf(entry) === 0);
  const best = fitting.length > 0 ? Math.max(...fitting.map(lengthOf)) : Math.min(...files.map(lengthOf));
  const rivals = files.filter((entry) => !entry.timeframe || !best || lengthOf(entry) === best);
  if (rivals.length === 1) return rivals[0] as Entry;
  throw new InputError(
    `${namesOf(rivals)} are ${rivals.length > 2 ? 'all' : 'both'} ${symbol}. Keep one in the folder, or join them if they are parts of one history.`,
  );
}

export function requireSymbols(folder: string, wanted: readonly string[], held: readonly string[]): void {
  const missing = wanted.filter((symbol) => !held.includes(symbol));
  if (missing.length === 0) return;
  throw new InputError(`${folder} has no candles of ${listed(missing)}. It holds ${listed(held, 20)}.`);
}

/** Reads a folder with one candle file or market folder a symbol: all of them, or the `named` ones. */
export async function readBasket(
  folder: string,
  named: readonly string[],
  choice: Choice,
  options: FileOptions = {},
): Promise<Basket> {
  const usualQuote = splitSymbol(named[0] ?? (choice.symbols[0] as string)).quote;
  const paths = (await readdir(folder)).filter((name) => !name.startsWith('.')).map((name) => join(folder, name));
  const found = await Promise.all(paths.sort().map((path) => entryAt(path, usualQuote)));
  const entries = found.filter((entry) => entry !== undefined);
  const strays = paths.filter((_, index) => !found[index]).map((path) => ({ path }));

  const quote = quoteOf(entries, usualQuote);
  const foreign = entries.filter((entry) => (entry.quote ?? quote) !== quote);
  const bySymbol = new Map<string, Entry[]>();
  for (const entry of entries) {
    const symbol = `${entry.base}/${quote}`;
    if (!foreign.includes(entry)) bySymbol.set(symbol, [...(bySymbol.get(symbol) ?? []), entry]);
  }
  const held = [...bySymbol.keys()].sort();
  if (held.length > 0) requireSymbols(folder, named, held);

  const markets = new Map<string, BasketMarket>();
  const passedOver: Entry[] = [];
  const warnings: string[] = [];
  for (const symbol of named.length > 0 && held.length > 0 ? named : held) {
    const files = bySymbol.get(symbol) as Entry[];
    const entry = chooseFile(symbol, files, choice);
    const { path, origin } = entry;
    passedOver.push(...files.filter((other) => other !== entry));
    if (origin && named.length === 0 && !(await isMarketFolder(path))) {
      warnings.push(`Left out ${symbol}, whose download did not finish. Run \`tribunal download --out ${folder}\`.`);
      continue;
    }
    try {
      markets.set(symbol, { ...(await readMarket(path, options)), path, origin });
    } catch (error) {
      // results.csv is no coin. A file that surely is one must not drop out of the test.
      const isCoin = named.length > 0 || entry.quote !== undefined || entry.base in COIN_NAMES;
      if (isCoin || !(error instanceof ShapeError)) throw error;
      warnings.push(`Left out ${basename(path)}, which holds no candles.`);
    }
  }
  if (passedOver.length > 0) {
    warnings.push(
      `Left out ${namesOf(passedOver)}: a symbol is read from one file, the nearest to the ${choice.timeframe} timeframe.`,
    );
  }
  if (named.length === 0 && foreign.length > 0) {
    warnings.push(`Left out ${namesOf(foreign)}: the symbols share one ledger, which is in ${quote}.`);
  }
  if (named.length === 0 && strays.length > 0) {
    warnings.push(`Left out ${namesOf(strays)}: not a symbol's candle file or market folder.`);
  }
  if (markets.size === 0) {
    const advice = `The folder ${folder} has no candles.csv, and no candle file or market folder named after a symbol, such as BTCUSDT.csv.`;
    throw new InputError([advice, ...warnings].join('\n'));
  }
  return { markets, warnings };
}
