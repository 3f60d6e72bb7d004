import * as z from 'zod';
import { type Decimal, dec, toDecimal } from '../../domain/decimal.js';
import { messageOf } from '../../domain/errors.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import { isoTime } from '../../domain/time.js';
import { REQUESTS } from './client.js';
import { amountOrZero } from './venues/venue.js';

const MOST_ROWS = 50;
const MOST_TEXT = 4000;

export interface LoggedReply {
  time: string;
  /** The method and the path. The query, headers and body of a request carry its key and signature, and are left out. */
  route: string;
  status?: number;
  retryAfter?: string;
  body?: unknown;
  /** Why no whole reply came. */
  failure?: string;
}

const okxBalance = z.object({
  data: z.tuple([
    z.object({ details: z.array(z.object({ ccy: z.string(), cashBal: amountOrZero, availBal: amountOrZero })) }),
  ]),
});

/** Every request to an exchange from now until `close`, with its reply as it came. Redact it before it is saved. */
export class ReplyLog {
  readonly replies: LoggedReply[] = [];
  readonly #reading: Promise<void>[] = [];

  constructor(private readonly symbol: string) {
    REQUESTS.subscribe(this.#hear);
  }

  readonly #hear = (message: unknown): void => {
    const { method, address, reply } = message as { method: string; address: string; reply: Promise<Response> };
    const entry: LoggedReply = { time: isoTime(Date.now()), route: `${method} ${new URL(address).pathname}` };
    this.replies.push(entry);
    const read = async (response: Response): Promise<void> => {
      Object.assign(entry, { status: response.status, retryAfter: response.headers.get('retry-after') ?? undefined });
      entry.body = this.#parse(await response.clone().text());
    };
    this.#reading.push(reply.then(read).catch((error) => void Object.assign(entry, { failure: messageOf(error) })));
  };

  /** A list of markets runs to megabytes, so a long list keeps only its rows about the symbol. */
  #parse(text: string): unknown {
    const { base, quote } = splitSymbol(this.symbol);
    const isAbout = (row: unknown): boolean =>
      [`"${base}${quote}"`, `"${base}-${quote}`].some((name) => JSON.stringify(row).includes(name));
    try {
      // An id too long for a float is kept as text.
      const exact = text.replace(
        /("(?:[^"\\]|\\.)*")|(?<![\d.])(\d{16,})(?![\d.])/g,
        (_all, quoted, id) => quoted ?? `"${id}"`,
      );
      return JSON.parse(exact, (_field, value) =>
        Array.isArray(value) && value.length > MOST_ROWS ? value.filter(isAbout).slice(0, MOST_ROWS) : value,
      );
    } catch {
      return text.slice(0, MOST_TEXT);
    }
  }

  /** The base coins that OKX's latest balance had locked. No port tells, because the order core never needs it. */
  lockedCoins(): Decimal | undefined {
    const balances = this.replies.flatMap(({ route, body }) =>
      route.endsWith('/account/balance') ? (okxBalance.safeParse(body).data?.data[0].details ?? []) : [],
    );
    const latest = balances.findLast(({ ccy }) => ccy === splitSymbol(this.symbol).base);
    return latest && toDecimal(dec(latest.cashBal).minus(latest.availBal));
  }

  async close(): Promise<void> {
    REQUESTS.unsubscribe(this.#hear);
    await Promise.all(this.#reading);
  }
}
