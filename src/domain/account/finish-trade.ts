import { dec, toDecimal } from '../decimal.js';
import { averagePrice } from '../orders/order-costs.js';
import { post, raise } from '../orders/outbox.js';
import type { Trade } from '../records/trade.js';
import { type Action, type Denial, hold, signOf } from '../risk/action.js';
import { type Account, type Position, symbolState, withSymbolState } from './account.js';
import { pushKelly } from './kelly-window.js';
import { openProfitOf } from './ledger.js';

export const POSITION_CLOSED: Denial = {
  code: 'position_closed',
  message: 'The position that the judge ruled on had already closed.',
  numbers: {},
};

interface Ending {
  cooldownMs: number;
  spot: boolean;
}

/** Dust stays in the account, so it counts at the exit price and not as a loss. */
function tradeOf(position: Position, now: number): Trade {
  const { id, symbol, side, regime, reason, entryPrice, stops, fees, funding, closed } = position;
  const exitPrice = closed ? averagePrice(closed.cost, closed.quantity) : toDecimal(position.mark);
  const pnl = openProfitOf(position, exitPrice);
  return {
    id,
    symbol,
    side,
    regime,
    reason,
    quantity: toDecimal(dec(position.quantity).plus(closed?.quantity ?? 0)),
    entryTime: position.openedAt,
    entryPrice,
    exitTime: closed?.time ?? now,
    exitPrice,
    exitReason: closed?.reason ?? position.exit?.reason ?? 'no_stop',
    stops,
    fees,
    funding,
    pnl: pnl.toFixed(),
    r: pnl.toNumber() / position.risk,
  };
}

function judgedExit({ side, quantity, exitPrice, exitReason, pnl, r }: Trade): Action {
  if (exitReason !== 'judge') return hold(POSITION_CLOSED);
  const message = `The judge closed the ${side}.`;
  const numbers = { pnl: Number(pnl), r };
  return {
    kind: 'exit',
    side,
    quantity,
    price: exitPrice,
    stop: null,
    code: 'judge',
    message,
    numbers,
    proposal: null,
  };
}

/** Turns a position with nothing left to sell into a trade, and counts it in the ledger, Kelly and the protections. */
export function finishTrade(before: Account, position: Position, { cooldownMs, spot }: Ending, now: number): Account {
  const { symbol, side, quantity, exit } = position;
  const trade = tradeOf(position, now);
  const { [symbol]: _finished, ...positions } = before.positions;
  const stoppedOut = (trade.exitReason === 'stop' || trade.exitReason === 'trailing_stop') && trade.r < 0;
  const realised = dec(before.realised).plus(trade.pnl).toFixed();
  let account = pushKelly(
    { ...before, positions, realised, stopStreak: stoppedOut ? before.stopStreak + 1 : 0 },
    trade,
  );

  const dust = dec(quantity).times(signOf(side)).plus(symbolState(account, symbol).dust).toFixed();
  account = withSymbolState(account, symbol, { dust, cooldownUntil: trade.exitTime + cooldownMs });
  account = post(account, symbol, { kind: 'closed', trade });
  if (exit?.reason === 'judge' && exit.origin) {
    account = post(account, symbol, { kind: 'outcome', planId: exit.origin.decisionId, action: judgedExit(trade) });
  }
  // Nearly every spot trade leaves less than one step behind. That shows in `status`, and is worth no alert.
  if (spot ? dec(quantity).lt(position.instrument.quantityStep) : Number(quantity) === 0) return account;
  const message = spot
    ? `${quantity} of ${symbol} is below the exchange's minimum and cannot be sold. It stays in the account as dust, and is no position.`
    : `${quantity} of the ${symbol} ${side} is below the exchange's step and cannot be traded. Close it on the exchange: it has no stop, and blocks entries on ${symbol}.`;
  return raise(account, symbol, 'dust', trade.id, message);
}
