import type { MarketInterface as Market, Ticker } from 'ccxt';
import { InputError } from '../../domain/errors.js';
import { createClient } from './client.js';
import { explainFailure } from './failure.js';
import type { Source } from './source.js';

/** Tokens that stand for a currency, for gold or for another coin. */
const PEGGED = /USD|^A?EUR[A-Z]?$|^(DAI|GBP|AUD|TRY|BRL|PAXG|XAUT|WBTC|CBBTC|WETH|WBETH|BETH|STETH|METH|BNSOL|OKSOL)$/;
/** Such as BTCUP and ETH3L. JUP and SYRUP are not, so what comes before must be a listed coin. */
const LEVERAGED = /^(?:(.{2,})(?:UP|DOWN|BULL|BEAR)|(.+)\d[LS])$/;

/** Finds the stablecoins whose names do not say so. */
function staysAtOne({ high, low }: Ticker): boolean {
  return high !== undefined && low !== undefined && low > 0.995 && high < 1.005;
}

/** OKX gives a perpetual's volume in contracts alone. */
function turnover({ quoteVolume, baseVolume = 0, last = 0 }: Ticker, { contractSize }: Market): number {
  return quoteVolume ?? baseVolume * (contractSize ?? 1) * last;
}

/** The symbols with the most turnover in `quote` over the last 24 hours, the highest first. */
export async function mostTraded(source: Source, quote: string, count: number): Promise<string[]> {
  const client = await createClient(source);
  if (!client.has.fetchTickers) {
    throw new InputError(`${source.id} does not list its symbols' turnover. Name the symbols instead of --top.`);
  }
  const tickers = await client.fetchTickers().catch((error) => Promise.reject(explainFailure(error, source, client)));
  const markets = Object.values(client.markets ?? {}) as Market[];
  const coins = new Set(markets.map(({ base }) => base));
  const isLeveraged = (base: string): boolean => {
    const [, named, numbered] = LEVERAGED.exec(base) ?? [];
    return coins.has(named ?? numbered ?? '');
  };
  const ranked = markets
    .filter((market) => market.quote === quote && market.active !== false)
    .filter((market) => (source.market === 'spot' ? market.spot : market.swap && market.linear))
    .flatMap((market) => {
      const { base, symbol } = market;
      const ticker = tickers[symbol];
      if (!ticker || PEGGED.test(base) || staysAtOne(ticker) || isLeveraged(base)) return [];
      return { symbol: `${base}/${quote}`, traded: turnover(ticker, market) };
    })
    .filter(({ traded }) => traded > 0)
    .sort((a, b) => b.traded - a.traded);
  if (ranked.length === 0) {
    throw new InputError(`${source.id} reports no ${source.market} trading in ${quote}. Name the symbols instead.`);
  }
  return ranked.slice(0, count).map(({ symbol }) => symbol);
}
