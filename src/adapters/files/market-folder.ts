import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../domain/errors.js';
import { listed } from '../../domain/listed.js';
import type { FeedSeries, MarketHistory } from '../../domain/market/history.js';
import { type CandleFile, readCandles } from './candle-file.js';
import type { FileOptions } from './file-options.js';
import { readMarketName, TABLE_FILE } from './market-name.js';
import { readNews } from './news-file.js';
import { readSeries, SERIES_FILES } from './series-file.js';

export type MarketFiles = CandleFile &
  Omit<MarketHistory, 'timeframe'> & {
    /** What the user should know about the files, as sentences. */
    notes: string[];
  };

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function candleNotes({ candles, gaps, repeats, conflicts }: CandleFile): string[] {
  const missing = gaps.reduce((sum, gap) => sum + gap.missing, 0);
  const notes: string[] = [];
  if (missing) notes.push(`${counted(gaps.length, 'gap')} with ${counted(missing, 'missing candle')}, left unfilled.`);
  if (repeats) notes.push(`${counted(repeats, 'repeated row')} dropped.`);
  if (conflicts) notes.push(`${counted(conflicts, 'repeat')} disagreed: the row with the larger volume was kept.`);
  if (candles.every(({ volume }) => volume === 0)) notes.push('The candles have no volume.');
  return notes;
}

/** `Fear-Greed.CSV` is found as `fear_greed`. */
function findFile(folder: string, entries: string[], name: string): string | undefined {
  const pattern = new RegExp(`^${name.replace('_', '[-_ ]?')}\\.(csv|tsv|jsonl?)(\\.gz)?$`, 'i');
  const [entry, other] = entries.filter((candidate) => pattern.test(candidate));
  if (other) throw new InputError(`${folder} holds both ${entry} and ${other}. Keep one of them.`);
  return entry && join(folder, entry);
}

export async function isMarketFolder(path: string): Promise<boolean> {
  return findFile(path, await readdir(path).catch(() => []), 'candles') !== undefined;
}

/** A candle file or a market folder, as it was read. */
export async function readMarketFiles(path: string, options: FileOptions = {}): Promise<MarketFiles> {
  // Whatever is not a folder is read as a file, which explains what is wrong with it.
  const entries = await readdir(path).catch(() => null);
  const candlePath = entries ? findFile(path, entries, 'candles') : path;
  if (!candlePath) throw new InputError(`The folder ${path} has no candles.csv. Add one, or name a candle file.`);
  const candleFile = await readCandles(candlePath, options);
  const notes = candleNotes(candleFile);

  const others = (entries ?? []).filter(
    (name) => TABLE_FILE.test(name) && readMarketName(name, 'USDT').quote && !/^candles\./i.test(name),
  );
  if (others.length > 0) {
    notes.push(`${listed(others)} not read: a folder with its own candles file is one market, not a basket.`);
  }

  const series: FeedSeries = {};
  for (const [name, spec] of Object.entries(SERIES_FILES)) {
    const file = findFile(path, entries ?? [], name);
    if (!file) continue;
    const found = await readSeries(file, spec, options);
    if (Object.values(found).every((list) => list.length === 0)) notes.push(`The ${name} file holds no values.`);
    Object.assign(series, found);
  }
  const newsPath = findFile(path, entries ?? [], 'news');
  const { headlines, undated } = newsPath ? await readNews(newsPath, options) : { headlines: [], undated: 0 };
  if (undated) notes.push(`${counted(undated, 'headline')} without a readable time left out.`);
  return { ...candleFile, series, headlines, notes };
}

/** The same, for a replay, which has to know the timeframe. */
export async function readMarket(path: string, options: FileOptions = {}): Promise<MarketFiles & MarketHistory> {
  const { timeframe, ...files } = await readMarketFiles(path, options);
  if (!timeframe) throw new InputError(`${path} holds a single candle, which is too few to decide on.`);
  return { ...files, timeframe };
}
