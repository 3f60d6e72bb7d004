import type { Account, Position } from '../account/account.js';
import { drawdownPct, exposurePct, openRiskPct } from '../account/ledger.js';
import { signOf } from '../risk/action.js';
import type { Settings } from '../settings/settings.js';
import type { Basket } from './basket.js';
import { type Timeframe, timeframeMs } from './candle.js';
import type { Facts } from './facts.js';
import { detectRegime } from './regime.js';
import type { FeedReading, Reading, Snapshot } from './snapshot.js';
import { priceScale, round } from './window-facts.js';

export interface Sources {
  symbol: string;
  asOf: number;
  price: number;
  timeframe: Timeframe;
  reading: Reading;
  feeds: FeedReading;
  account: Account;
  basket: Basket | null;
}

export function profitPct({ side, entryPrice }: Position, price: number): number {
  return round(100 * signOf(side) * (price / Number(entryPrice) - 1), 100);
}

function addAccountFacts(facts: Facts, { symbol, price, account }: Sources, settings: Settings): void {
  facts.exposure_pct = round(exposurePct(account, settings), 100);
  facts.open_risk_pct = round(openRiskPct(account, settings), 100);
  facts.drawdown_pct = round(drawdownPct(account, settings), 100);
  const position = account.positions[symbol];
  if (!position) return;
  const scale = priceScale(price);
  facts.position_entry = round(Number(position.entryPrice), scale);
  facts.position_stop = round(Number(position.stop), scale);
  facts.position_pnl_pct = profitPct(position, price);
}

export function isStale({ closeTime }: Reading, asOf: number, timeframe: Timeframe, { regime }: Settings): boolean {
  return asOf - closeTime > regime.staleCandles * timeframeMs(timeframe);
}

/** Everything known about a symbol at the decision time, as one flat set of facts. */
export function takeSnapshot(sources: Sources, settings: Settings): Snapshot {
  const { symbol, asOf, timeframe, reading, feeds, basket } = sources;
  const facts: Facts = Object.assign({}, reading.facts, feeds.facts, basket?.facts);
  const rank = basket?.ranks[symbol];
  if (rank) facts.basket_rank = rank;
  addAccountFacts(facts, sources, settings);
  return {
    closeTime: reading.closeTime,
    timeframe,
    stale: isStale(reading, asOf, timeframe, settings),
    regime: detectRegime(facts, settings.regime),
    facts,
    knownAt: feeds.knownAt,
    headlines: feeds.headlines,
    missing: feeds.missing,
  };
}
