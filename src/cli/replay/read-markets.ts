import { basename, dirname, resolve } from 'node:path';
import type { FileOptions } from '../../adapters/files/file-options.js';
import { readMarket } from '../../adapters/files/market-folder.js';
import { parseTimeOption } from '../../adapters/files/parse-time.js';
import type { Bounds, Histories } from '../../backtest/period.js';
import { type Config, loadConfig } from '../../config/load-config.js';
import { InputError } from '../../domain/errors.js';
import type { MarketHistory } from '../../domain/market/history.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import { type Settings, symbolSchema } from '../../domain/settings/settings.js';
import { describeOrigin, type Origin, readOrigin } from '../history/origin.js';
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
}

/** `eth/`, `eth/candles.csv` and `ETHUSDT-1h.csv` all name ETH. */
function symbolFromPath(path: string, quote: string): string {
  const file = resolve(path);
  const name = basename(/^candles\.\w+$/i.test(basename(file)) ? dirname(file) : file).toUpperCase();
  const [word = ''] = name.split(/[^\p{L}\d]/u);
  return `${word.replace(new RegExp(`(?<=.)${quote}$`), '')}/${quote}`;
}

export function symbolsFor(
  named: readonly string[],
  paths: readonly string[],
  configured: readonly string[],
): string[] {
  const first = configured[0] as string;
  const example = 'such as `BTC/USDT ETH/USDT --market btc --market eth`';
  if (named.length > 0 && named.length !== paths.length) {
    throw new InputError(`Name one symbol for each --market, in the same order, ${example}.`);
  }
  if (named.length === 0 && paths.length === 1) return [first];
  const symbols = paths.map((path, index) => {
    const given = named[index];
    const { data, error } = symbolSchema.safeParse(given ?? symbolFromPath(path, splitSymbol(first).quote));
    if (data) return data;
    throw new InputError(
      given === undefined
        ? `The name of ${path} does not tell its symbol. Name the symbols, ${example}.`
        : `The symbol "${given}" ${error?.issues[0]?.message}.`,
    );
  });
  const twice = symbols.find((symbol, index) => symbols.indexOf(symbol) < index);
  if (twice) throw new InputError(`Two markets are both ${twice}. Give each its own symbol, ${example}.`);
  if (new Set(symbols.map((symbol) => splitSymbol(symbol).quote)).size > 1) {
    throw new InputError('The symbols must share one quote currency, because they share one ledger.');
  }
  return symbols;
}

/** A folder from `tribunal download` says what it holds. Any other path has no record to read. */
function originOf(path: string): Promise<Origin | undefined> {
  return readOrigin(path).catch(() => undefined);
}

function withSymbols(settings: Settings, symbols: string[]): Settings {
  const shares = Object.entries(settings.risk.allocationPct).filter(([symbol]) => symbols.includes(symbol));
  return { ...settings, symbols, risk: { ...settings.risk, allocationPct: Object.fromEntries(shares) } };
}

/** The settings, with the replayed symbols in place of the configured ones, and each symbol's history. */
export async function readMarkets(named: readonly string[], options: ReplayOptions): Promise<Markets> {
  const { settings, secrets } = await loadConfig(options);
  const origins = await Promise.all(options.market.map(originOf));
  const recorded = origins.flatMap((origin) => origin?.symbol ?? []);
  const known = named.length === 0 && recorded.length === origins.length ? recorded : named;
  const symbols = symbolsFor(known, options.market, settings.symbols);
  const bounds = {
    from: options.from === undefined ? undefined : parseTimeOption(options.from, '--from'),
    to: options.to === undefined ? undefined : parseTimeOption(options.to, '--to'),
  };
  const histories = new Map<string, MarketHistory>();
  for (const [index, symbol] of symbols.entries()) {
    const { notes, ...history } = await readMarket(options.market[index] as string, options);
    const origin = origins[index];
    if (origin && origin.market !== settings.exchange.market) {
      notes.push(`These are ${describeOrigin(origin)}, replayed as ${settings.exchange.market} (exchange.market).`);
    }
    for (const note of notes) printProgress(plain(symbols.length > 1 ? `${symbol}: ${note}` : note));
    histories.set(symbol, history);
  }
  return { settings: withSymbols(settings, symbols), secrets, histories, bounds };
}
