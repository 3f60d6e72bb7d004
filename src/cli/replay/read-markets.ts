import { type Basket, type BasketMarket, isBasket, readBasket } from '../../adapters/files/basket-folder.js';
import type { FileOptions } from '../../adapters/files/file-options.js';
import { readMarket } from '../../adapters/files/market-folder.js';
import { readMarketName } from '../../adapters/files/market-name.js';
import { originOf } from '../../adapters/files/origin.js';
import { parseTimeOption } from '../../adapters/files/parse-time.js';
import type { Bounds, Histories } from '../../backtest/period.js';
import { type Config, loadConfig } from '../../config/load-config.js';
import { InputError } from '../../domain/errors.js';
import { listed } from '../../domain/listed.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import { MOST_SYMBOLS, type Settings, settingsSchema, symbolSchema } from '../../domain/settings/settings.js';
import { withSymbols } from '../../domain/settings/with-symbols.js';
import { parseSymbols } from '../files/parse-symbols.js';
import type { CommonOptions } from '../options.js';
import { plain, printProgress } from '../output.js';

export interface ReplayOptions extends CommonOptions, FileOptions {
  market: string[];
  from?: string;
  to?: string;
  report?: string;
  budget?: number;
  mask?: boolean;
  yes?: boolean;
}

export interface Markets extends Config {
  histories: Histories;
  bounds: Bounds;
  /** What was left out of a basket, and why. */
  warnings: string[];
}

const EXAMPLE = 'such as `BTC/USDT ETH/USDT --market btc --market eth`';

export function symbolsFor(
  named: readonly string[],
  paths: readonly string[],
  configured: readonly string[],
): string[] {
  const first = configured[0] as string;
  const usual = splitSymbol(first);
  const given = parseSymbols(named);
  if (given.length > 0 && given.length !== paths.length) {
    throw new InputError(`Name one symbol for each --market, in the same order, ${EXAMPLE}.`);
  }
  const fromName = (path: string): string => {
    const { base, quote } = readMarketName(path, usual.quote);
    // A lone file is often called prices.csv, so only a whole pair overrules the settings.
    if (paths.length === 1 && (!quote || base === usual.base)) return first;
    const { data } = symbolSchema.safeParse(`${base}/${quote ?? usual.quote}`);
    if (!data) throw new InputError(`The name of ${path} does not tell its symbol. Name the symbols, ${EXAMPLE}.`);
    return data;
  };
  const symbols = given.length > 0 ? given : parseSymbols(paths.map(fromName));
  const twice = symbols.find((symbol, index) => symbols.indexOf(symbol) < index);
  if (twice) throw new InputError(`Two markets are both ${twice}. Give each its own symbol, ${EXAMPLE}.`);
  return symbols;
}

async function readEach(named: readonly string[], settings: Settings, options: ReplayOptions): Promise<Basket> {
  const origins = await Promise.all(options.market.map(originOf));
  const recorded = origins.flatMap((origin) => origin?.symbol ?? []);
  const known = named.length === 0 && recorded.length === origins.length ? recorded : named;
  const markets = new Map<string, BasketMarket>();
  for (const [index, symbol] of symbolsFor(known, options.market, settings.symbols).entries()) {
    const path = options.market[index] as string;
    markets.set(symbol, { ...(await readMarket(path, options)), path, origin: origins[index] });
  }
  return { markets, warnings: [] };
}

async function readFolder(named: readonly string[], settings: Settings, options: ReplayOptions): Promise<Basket> {
  const symbols = [...new Set(parseSymbols(named))];
  const { markets, warnings } = await readBasket(options.market[0] as string, symbols, settings, options);
  const chosen = String(settings.symbols) !== String(settingsSchema.parse({}).symbols);
  const missing = settings.symbols.filter((symbol) => !markets.has(symbol));
  const extra = [...markets.keys()].filter((symbol) => !settings.symbols.includes(symbol));
  if (named.length === 0 && chosen && missing.length + extra.length > 0) {
    const differences = [extra.length > 0 && `adds ${listed(extra)}`, missing.length > 0 && `lacks ${listed(missing)}`];
    warnings.push(
      `The folder was replayed, not the configured symbols: it ${differences.filter(Boolean).join(', and ')}. To replay a part of it, name the symbols before --market.`,
    );
  }
  if (markets.size > MOST_SYMBOLS) {
    warnings.push(`The folder holds ${markets.size} symbols, and an account can trade ${MOST_SYMBOLS}.`);
  }
  return { markets, warnings };
}

/** Files from one exchange share their gaps, so each note is printed once. */
function printNotes({ markets }: Basket, { exchange }: Settings): void {
  const symbolsOf = new Map<string, string[]>();
  for (const [symbol, { notes, origin }] of markets) {
    const otherMarket =
      origin && origin.market !== exchange.market
        ? [
            `These are candles from ${origin.exchange} ${origin.market}, replayed as ${exchange.market} (exchange.market).`,
          ]
        : [];
    for (const note of [...notes, ...otherMarket]) symbolsOf.set(note, [...(symbolsOf.get(note) ?? []), symbol]);
  }
  for (const [note, symbols] of symbolsOf)
    printProgress(plain(markets.size > 1 ? `${listed(symbols)}: ${note}` : note));
}

/** The settings, with the replayed symbols in place of the configured ones, and each symbol's history. */
export async function readMarkets(named: readonly string[], options: ReplayOptions): Promise<Markets> {
  const { settings, secrets } = await loadConfig(options);
  const bounds = {
    from: options.from === undefined ? undefined : parseTimeOption(options.from, '--from'),
    to: options.to === undefined ? undefined : parseTimeOption(options.to, '--to'),
  };
  const baskets = await Promise.all(options.market.map(isBasket));
  if (baskets.length > 1 && baskets.includes(true)) {
    throw new InputError(
      `${options.market[baskets.indexOf(true)]} has no candles.csv, so it is a basket, which must be the only --market.`,
    );
  }
  const basket = await (baskets[0] ? readFolder : readEach)(named, settings, options);
  printNotes(basket, settings);
  const { markets: histories, warnings } = basket;
  return { settings: withSymbols(settings, [...histories.keys()]), secrets, histories, bounds, warnings };
}
