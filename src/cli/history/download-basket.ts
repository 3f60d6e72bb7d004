import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { mostTraded } from '../../adapters/ccxt/most-traded.js';
import { type Origin, originOf } from '../../adapters/files/origin.js';
import { HINDSIGHT } from '../../backtest/basket-caveats.js';
import { ExchangeAccessError, ThrottledError, TribunalError } from '../../domain/errors.js';
import { listed } from '../../domain/listed.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import type { Settings } from '../../domain/settings/settings.js';
import { plain, printProgress, printResult } from '../output.js';
import { tableLines } from '../table.js';
import {
  type DownloadOptions,
  downloadSymbol,
  type Fetched,
  nextStep,
  originFor,
  type Span,
} from './download-symbol.js';

interface Held {
  folder: string;
  origin: Origin;
}

/** The downloads inside a folder, by symbol. */
export async function heldIn(basket: string): Promise<Map<string, Held>> {
  const held = new Map<string, Held>();
  for (const name of await readdir(basket).catch(() => [])) {
    const folder = join(basket, name);
    const origin = await originOf(folder);
    if (origin) held.set(origin.symbol, { folder, origin });
  }
  return held;
}

/** A barred address fails every symbol alike, and more requests would only lengthen a ban. */
function barsAll(error: unknown): boolean {
  if (error instanceof ExchangeAccessError || error instanceof ThrottledError) return true;
  return error instanceof TribunalError && barsAll(error.cause);
}

function tableOf(markets: readonly Fetched[]): string[] {
  const rows = markets.map(({ symbol, candles, added, fundingRates, first, last }) => [
    symbol,
    ...[candles, added, fundingRates].map(String),
    first.slice(0, 10),
    last.slice(0, 10),
  ]);
  return tableLines(['', 'Candles', 'New', 'Funding rates', 'First', 'Last'], rows);
}

/** The `named` symbols, the most traded, or else all that the folder holds, each into a market folder of its own. */
export async function downloadBasket(
  named: readonly string[],
  options: DownloadOptions,
  settings: Settings,
  span: Span,
): Promise<void> {
  const { top, out, dataDir } = options;
  const usual = originFor(settings.symbols[0] as string, options, undefined, settings);
  const name = `${top ? `top${top}` : 'basket'}-${usual.exchange}-${usual.market}-${usual.timeframe}`;
  const folder = out || join(dataDir, 'markets', name);
  const held = await heldIn(folder);
  const [model] = held.values();
  const like = originFor(model?.origin.symbol ?? usual.symbol, options, model?.origin, settings);

  const source = { id: like.exchange, market: like.market, mode: 'paper', baseUrl: span.baseUrl } as const;
  const chosen = top ? await mostTraded(source, splitSymbol(like.symbol).quote, top) : named;
  if (top) printProgress(plain(`The ${chosen.length} most traded in the last 24 hours: ${chosen.join(', ')}`));
  // A coin that has dropped off the list is kept up to date, or a backtest would take it for delisted.
  const symbols = [...new Set([...chosen, ...(named.length === 0 ? held.keys() : [])])];

  const markets: Fetched[] = [];
  const failed: { symbol: string; error: string }[] = [];
  let barred: string | undefined;
  for (const symbol of symbols) {
    const own = held.get(symbol);
    const origin = originFor(symbol, options, own?.origin ?? like, settings);
    try {
      if (barred) failed.push({ symbol, error: barred });
      else markets.push(await downloadSymbol(own?.folder ?? join(folder, symbol.replace('/', '')), origin, span));
    } catch (error) {
      if (!(error instanceof TribunalError)) throw error;
      failed.push({ symbol, error: error.message });
      if (barsAll(error)) barred = 'Not tried, because the exchange is refusing requests.';
    }
  }

  if (markets.length > 0 || options.json) {
    const hasOthers = [...held.keys()].some((symbol) => !symbols.includes(symbol));
    printResult(options.json, { folder, markets, failed, warnings: [HINDSIGHT] }, () =>
      [
        plain(`${folder}: ${markets.length} of ${symbols.length} symbols`),
        ...tableOf(markets).map((line) => `  ${line}`),
        ...markets.flatMap(({ symbol, notes }) => notes.map((note) => plain(`${symbol}: ${note}`))),
        ...(hasOthers
          ? ['The folder holds other symbols too. Download with --out alone to bring all up to date.']
          : []),
        `! ${HINDSIGHT}`,
        ...nextStep([], folder, like.market, settings).map(plain),
      ].join('\n'),
    );
  }
  if (failed.length === 0) return;
  const lines = [...new Set(failed.map(({ error }) => error))].map(
    (error) => `${listed(failed.filter((each) => each.error === error).map(({ symbol }) => symbol))}: ${error}`,
  );
  throw new TribunalError([`${failed.length} of ${symbols.length} symbols were not downloaded.`, ...lines].join('\n'));
}
