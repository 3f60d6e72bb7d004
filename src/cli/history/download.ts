import { join } from 'node:path';
import { isMarketFolder } from '../../adapters/files/market-folder.js';
import { folderName, readOrigin } from '../../adapters/files/origin.js';
import { parseTimeOption } from '../../adapters/files/parse-time.js';
import { loadConfig } from '../../config/load-config.js';
import { InputError } from '../../domain/errors.js';
import { parseSymbols } from '../files/parse-symbols.js';
import { plain, printResult } from '../output.js';
import { downloadBasket, heldIn } from './download-basket.js';
import { type DownloadOptions, downloadSymbol, nextStep, originFor } from './download-symbol.js';
import { notThisFolder } from './history-folder.js';

export async function download(named: readonly string[], options: DownloadOptions): Promise<void> {
  const { settings } = await loadConfig(options);
  const { out, top } = options;
  const symbols = [...new Set(parseSymbols(named))];
  if (top && symbols.length > 0) throw new InputError('Give either symbols or --top, not both.');
  const span = {
    from: options.from === undefined ? undefined : parseTimeOption(options.from, '--from'),
    to: options.to === undefined ? undefined : parseTimeOption(options.to, '--to'),
    baseUrl: settings.exchange.baseUrl,
  };
  const held = out ? await readOrigin(out) : undefined;
  const several = top !== undefined || symbols.length > 1;
  if (out && (held || (await isMarketFolder(out)))) {
    if (several) throw notThisFolder(`${out} holds one market, so it cannot take several`);
  } else if (several || (out && (await heldIn(out)).size > 0)) return downloadBasket(symbols, options, settings, span);

  const origin = originFor(symbols[0] ?? held?.symbol ?? (settings.symbols[0] as string), options, held, settings);
  const fetched = await downloadSymbol(out || join(options.dataDir, 'markets', folderName(origin)), origin, span);
  const { folder, candles, added, fundingRates, first, last, notes } = fetched;
  const firstOfMany = symbols.length === 0 && !held && settings.symbols.length > 1;
  printResult(options.json, fetched, () =>
    [
      `${folder}: ${candles} candles (${added} new) and ${fundingRates} funding rates, ${first} to ${last}`,
      ...notes,
      ...(firstOfMany
        ? [`That is the first of the configured symbols. For a basket, name them all: ${settings.symbols.join(' ')}`]
        : []),
      ...nextStep([origin.symbol], folder, origin.market, settings),
    ]
      .map(plain)
      .join('\n'),
  );
}
