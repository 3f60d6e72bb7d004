import { ExchangeError } from '../../../domain/errors.js';

type ReadSpan<T> = (from: number, to: number) => Promise<T[]>;

const MAX_PAGES = 200;

/** Reads a span, both ends included, from an endpoint that takes a shorter one at a time. */
export async function inWindows<T>(from: number, to: number, windowMs: number, read: ReadSpan<T>): Promise<T[]> {
  const rows: T[] = [];
  for (let start = from; start <= to; start += windowMs) {
    rows.push(...(await read(start, Math.min(start + windowMs - 1, to))));
  }
  return rows;
}

/** For an endpoint with no cursor: a full page may have left rows out, so its span is read again in halves. */
export function halving<T>(pageSize: number, read: ReadSpan<T>): ReadSpan<T> {
  const readAll: ReadSpan<T> = async (from, to) => {
    const rows = await read(from, to);
    if (rows.length < pageSize || from === to) return rows;
    const middle = Math.floor((from + to) / 2);
    return [...(await readAll(from, middle)), ...(await readAll(middle + 1, to))];
  };
  return readAll;
}

/** Follows a cursor to its end. `read` gets the query that asks for its page. */
export async function allPages<T>(read: (page: object) => Promise<{ rows: T[]; next: object | null }>): Promise<T[]> {
  const all: T[] = [];
  let page: object | null = {};
  for (let count = 0; page; count++) {
    if (count === MAX_PAGES) {
      throw new ExchangeError(`The exchange listed over ${MAX_PAGES} pages. Give Tribunal a sub-account of its own.`);
    }
    const { rows, next } = await read(page);
    all.push(...rows);
    page = next;
  }
  return all;
}
