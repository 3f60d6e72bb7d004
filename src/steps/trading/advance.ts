import { type Position, withPosition } from '../../domain/account/account.js';
import { finishTrade } from '../../domain/account/finish-trade.js';
import { funded } from '../../domain/account/position.js';
import { timeframeMs } from '../../domain/market/candle.js';
import { bookHandTrades, isShared, shortfall } from '../../domain/orders/hand-trades.js';
import { claimExit, claimStop, markClaim } from '../../domain/orders/make-claim.js';
import type { Desk } from './desk.js';
import { claimAndSend, followClaim, transient } from './follow-claim.js';

const RETRY_PAUSE_MS = 1000;

async function audit(desk: Desk, position: Position): Promise<void> {
  const { exchange } = desk.context;
  const { symbol } = position;
  try {
    const holding = await exchange.holding(symbol);
    const isShort = shortfall(position, holding, position.others).gt(0);
    const fills = isShort ? await exchange.fills(symbol, position.handFillsTo) : [];
    await desk.commit((account, now) => bookHandTrades(account, position, holding, fills, now));
  } catch (error) {
    transient(error);
    // Protection goes ahead unchecked, unless the order could then well sell coins that are the user's own.
    if (position.audit === 'needed' && isShared(position, desk.book.dust)) throw error;
    await desk.commit((account) => withPosition(account, { ...position, audit: 'none' }));
  }
}

async function pauseAfterFailure({ context }: Desk, { failures }: Position): Promise<void> {
  if (failures > 0) await context.clock.sleep(RETRY_PAUSE_MS);
}

async function protect(desk: Desk, position: Position): Promise<void> {
  await pauseAfterFailure(desk, position);
  await claimAndSend(desk, (account) => claimStop(account, position, desk.claimant));
}

async function exit(desk: Desk, position: Position): Promise<void> {
  const { market } = desk.context;
  await pauseAfterFailure(desk, position);
  // The quote only measures the exit's cost, so its failure must not hold the exit up.
  const price = await market.quote(position.symbol).then(
    ({ bid, ask }) => (position.side === 'long' ? bid : ask),
    () => position.mark,
  );
  await claimAndSend(desk, (account) => claimExit(account, position, price, desk.claimant));
}

async function finish(desk: Desk, position: Position): Promise<void> {
  const { exchange, market, settings } = desk.context;
  const payments = settings.exchange.market === 'spot' ? [] : await exchange.funding(desk.symbol, position.fundedTo);
  const cooldownMs = settings.protections.cooldownCandles * timeframeMs(market.timeframe);
  await desk.commit((account, now) =>
    finishTrade(account, funded(position, payments, position.closed?.time ?? now), cooldownMs, now),
  );
}

/** Makes moves until the symbol is flat or its stop rests. False means that an order is still unresolved. */
export async function advance(desk: Desk): Promise<boolean> {
  for (;;) {
    const { move, position, symbol } = desk;
    if (move === 'follow') {
      if (!(await followClaim(desk))) return false;
    } else if (move === 'rest' || !position) return true;
    else if (move === 'cancel') await desk.commit((account, now) => markClaim(account, symbol, 'cancelling', now));
    else await { audit, protect, exit, finish }[move](desk, position);
  }
}

/** The same, after checking that a stop thought to rest still does: it may have filled, or been removed. */
export async function catchUp(desk: Desk): Promise<boolean> {
  return (await followClaim(desk)) && advance(desk);
}
