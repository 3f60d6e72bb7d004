import { type Account, type Position, withPosition } from '../../domain/account/account.js';
import { funded } from '../../domain/account/position.js';
import { type Closes, reviewPosition } from '../../domain/account/review-position.js';
import { candleEnd } from '../../domain/market/candle.js';
import { compareHolding, isUntouched, shortfall } from '../../domain/orders/hand-trades.js';
import { HOUR_MS } from '../../domain/time.js';
import { advance, catchUp } from './advance.js';
import { atDesk, type Desk, type Trading } from './desk.js';

function update(desk: Desk, position: Position): Promise<void> | undefined {
  return position === desk.position ? undefined : desk.commit((account) => withPosition(account, position));
}

async function newCloses({ market }: Trading, { symbol, trailedTo, openedAt }: Position): Promise<Closes> {
  const { closeTime, facts } = await market.reading(symbol);
  const from = Math.max(trailedTo ?? 0, openedAt);
  const candles = closeTime > from ? await market.candles(symbol, from, closeTime) : [];
  return { closes: candles.map(({ close }) => close), closeTime, atr: facts.atr };
}

async function checkPrice(desk: Desk, position: Position): Promise<void> {
  const { market, settings, clock } = desk.context;
  const { trails, trailedTo } = position;
  const due = trails && (trailedTo === null || clock.now() >= candleEnd(trailedTo, market.timeframe));
  const closes = due ? await newCloses(desk.context, position) : null;
  const quote = await market.quote(desk.symbol);
  await update(desk, reviewPosition(position, quote, closes, settings, clock.now()));
}

async function checkHolding(desk: Desk, position: Position): Promise<void> {
  const { exchange, clock } = desk.context;
  if (!desk.book.claim) return;
  const holding = await exchange.holding(desk.symbol);
  if (isUntouched(position, holding)) return;
  const fills = shortfall(position, holding).gt(0) ? await exchange.fills(desk.symbol, position.handFillsTo) : [];
  await update(desk, compareHolding(position, holding, fills, desk.book.dust, clock.now()));
}

/** Venues settle funding on the hour. A payment that is listed late is found the hour after, or at the close. */
async function checkFunding(desk: Desk, position: Position): Promise<void> {
  const { exchange, settings, clock } = desk.context;
  const now = clock.now();
  const sameHour = Math.floor(now / HOUR_MS) === Math.floor(position.fundingCheckedAt / HOUR_MS);
  if (settings.exchange.market === 'spot' || sameHour) return;
  await update(desk, funded(position, await exchange.funding(desk.symbol, position.fundedTo), now));
}

const CHECKS = [checkPrice, checkHolding, checkFunding];

async function reconcileDesk(desk: Desk): Promise<void> {
  let settled = (desk.position ?? desk.book.claim) !== null && (await catchUp(desk));
  for (const check of CHECKS) {
    if (!settled || !desk.position) break;
    await check(desk, desk.position);
    if (desk.move !== 'rest') settled = await advance(desk);
  }
  await desk.commit((account) => account);
}

/**
 * Brings one symbol's records level with the exchange, and the exchange level with them. The most urgent comes first,
 * so that a failing price or balance query cannot keep a stop from being restored.
 */
export async function reconcile(context: Trading, symbol: string): Promise<Account> {
  return (await atDesk(context, symbol, reconcileDesk)).account;
}
