import type { Ticker } from 'ccxt';
import { ExchangeError } from '../../domain/errors.js';
import type { Quote } from '../../domain/market/instrument.js';
import type { Listing } from './listing.js';
import { sharedRead } from './pacing/shared-read.js';
import { isTradingVenue } from './source.js';

type Prices = Pick<Quote, 'bid' | 'ask'>;
type Ask = Listing & { symbol: string };

/** The shallowest book that Binance, KuCoin and HTX all serve. */
const BOOK_DEPTH = 20;
const SPACING_MS = 150;
/** For up to so many symbols, a request each is lighter than the whole market's prices. */
const FEW = 3;

async function readAll(asks: Ask[]): Promise<Record<string, Ticker>> {
  const client = asks[0]?.client;
  if (!client || asks.length <= FEW) return {};
  // No symbols are named, since one that has been delisted would fail the request for all.
  return client.id === 'binance' ? client.fetchBidsAsks() : client.fetchTickers();
}

async function readOne({ client, market }: Listing): Promise<Partial<Prices>> {
  // Binance's futures ticker has no bid or ask, and some other exchanges' have none either.
  const hasTicker = client.has.fetchTicker && !(client.id === 'binance' && market.swap);
  const ticker = hasTicker ? await client.fetchTicker(market.symbol) : undefined;
  if (ticker?.bid && ticker.ask) return ticker;
  const book = await client.fetchOrderBook(market.symbol, BOOK_DEPTH);
  return { bid: book.bids[0]?.[0], ask: book.asks[0]?.[0] };
}

/** Reads a symbol's best bid and ask. Many symbols that ask at once share one request. */
export function quoteReader(): (listing: Listing) => Promise<Prices> {
  const shared = sharedRead(SPACING_MS, readAll);
  return async (listing) => {
    const { client, market } = listing;
    const listed = isTradingVenue(client.id)
      ? (await shared({ ...listing, symbol: market.symbol }))[market.symbol]
      : undefined;
    const { bid, ask } = listed?.bid && listed.ask ? listed : await readOne(listing);
    if (bid && ask) return { bid, ask };
    throw new ExchangeError(`${client.id} quotes no price for ${market.base}/${market.quote}. Trading may be halted.`);
  };
}
