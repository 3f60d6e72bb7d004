import { type FileHandle, open, readdir, readFile, rm, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import type { Candle } from '../../domain/market/candle.js';

const NAME = /^download-from-(\d+)\.partial$/;

/** The pages of an unfinished download, one a line, in the order fetched. Its name holds where that download began. */
export class Journal {
  #handle: FileHandle | undefined;

  private constructor(
    private readonly folder: string,
    readonly from: number,
    readonly candles: Candle[],
  ) {}

  /** The unfinished download that began earliest, without the line that an interruption may have cut short. */
  static async resume(folder: string): Promise<Journal | undefined> {
    const [from] = (await startsIn(folder)).sort((a, b) => a - b);
    if (from === undefined) return undefined;
    const text = await readFile(fileOf(folder, from), 'latin1');
    const whole = text.slice(0, text.lastIndexOf('\n') + 1);
    if (whole.length < text.length) await truncate(fileOf(folder, from), whole.length);
    const pages = whole.split('\n').filter(Boolean);
    return new Journal(
      folder,
      from,
      pages.flatMap((page): Candle[] => JSON.parse(page)),
    );
  }

  static begin(folder: string, from: number): Journal {
    return new Journal(folder, from, []);
  }

  async add(page: Candle[]): Promise<void> {
    // Kept open, so that a second download that finishes first cannot leave this one starting a file with a hole in it.
    this.#handle ??= await open(fileOf(this.folder, this.from), 'a');
    await this.#handle.appendFile(`${JSON.stringify(page)}\n`);
    this.candles.push(...page);
  }

  async close(): Promise<void> {
    await this.#handle?.close();
  }

  async remove(): Promise<void> {
    for (const from of await startsIn(this.folder)) await rm(fileOf(this.folder, from), { force: true });
  }
}

function fileOf(folder: string, from: number): string {
  return join(folder, `download-from-${from}.partial`);
}

async function startsIn(folder: string): Promise<number[]> {
  return (await readdir(folder)).flatMap((name) => NAME.exec(name)?.slice(1).map(Number) ?? []);
}
