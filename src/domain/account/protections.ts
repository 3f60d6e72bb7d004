import { pendingOrder } from '../orders/symbol-state.js';
import { isUnresolved } from '../orders/tracked-order.js';
import type { Denial } from '../risk/action.js';
import type { Settings } from '../settings/settings.js';
import { DAY_MS, HOUR_MS, isoTime } from '../time.js';
import { nextMidnight } from '../triggers/zone.js';
import { type Account, type Lock, symbolState } from './account.js';
import { currencyConflict } from './currency.js';
import { fallPct, roundedProfitOf } from './ledger.js';

export function isInForce(lock: Lock, now: number): boolean {
  return lock.until === null || now < lock.until;
}

export function wrongAccount(symbol: string): Denial {
  const message = `The key is not for the exchange account that holds ${symbol}. No entry is made until it is, or until \`tribunal forget ${symbol}\`.`;
  return { code: 'wrong_account', message, numbers: {} };
}

/** Why the account allows no entry on the symbol now. Nothing here ever applies to an exit. */
export function entryBlock(account: Account, symbol: string, now: number): Denial | null {
  if (account.paused) return { code: 'paused', message: 'Entries are paused until `tribunal resume`.', numbers: {} };
  const conflict = currencyConflict(account, symbol);
  if (conflict) return { code: 'other_currency', message: conflict, numbers: {} };
  for (const [other, state] of Object.entries(account.symbols)) {
    if (state.unreachable === 'wrong_account' && (state.order || account.positions[other])) return wrongAccount(other);
    // Nothing more will be learnt of an order on a delisted symbol, and its exposure stays reserved.
    const order = state.unreachable === 'delisted' && other !== symbol ? null : pendingOrder(state);
    if (order && (isUnresolved(order, now) || (other === symbol && order.purpose === 'entry'))) {
      const message = `The ${order.purpose} order ${order.clientId} on ${other} is not resolved yet.`;
      return { code: 'order_unresolved', message, numbers: {} };
    }
  }
  const lock = account.locks.find((candidate) => isInForce(candidate, now));
  if (lock) return { code: lock.code, message: lock.message, numbers: lock.numbers };
  if (account.positions[symbol]) return { code: 'position_open', message: `${symbol} has a position.`, numbers: {} };
  const { cooldownUntil } = symbolState(account, symbol);
  if (now >= cooldownUntil) return null;
  const message = `${symbol} cools down after its last exit until ${isoTime(cooldownUntil)}.`;
  return { code: 'cooldown', message, numbers: { hoursLeft: (cooldownUntil - now) / HOUR_MS } };
}

/** A lock's end resets what it measured, or it would close again at once. */
function lift(account: Account, ended: (lock: Lock) => boolean): Account {
  if (!account.locks.some(ended)) return account;
  const lifts = (code: Lock['code']): boolean => account.locks.some((lock) => lock.code === code && ended(lock));
  return {
    ...account,
    locks: account.locks.filter((lock) => !ended(lock)),
    peakProfit: lifts('drawdown') ? roundedProfitOf(account) : account.peakProfit,
    stopStreak: lifts('stop_streak') ? 0 : account.stopStreak,
  };
}

/** Ends the pause and the lock that waits for a person. Locks with an end run their time. */
export function resumed(account: Account): Account {
  const lifted = lift(account, (lock) => lock.until === null);
  return lifted.paused ? { ...lifted, paused: false } : lifted;
}

function isIdle(account: Account): boolean {
  return Object.keys(account.positions).length === 0 && Object.values(account.symbols).every(({ order }) => !order);
}

/** Ends locks and the day. Call it before booking anything, so that a loss counts against the new day. */
export function passTime(account: Account, settings: Settings, now: number): Account {
  const lifted = lift(account, (lock) => !isInForce(lock, now));
  if (now < lifted.day.endsAt) return lifted;
  // With nothing open and nothing changed, the new day would start from the same figure.
  if (isIdle(lifted) && Number(lifted.realised) === lifted.day.startProfit) return lifted;
  const day = { endsAt: nextMidnight(settings.schedule.timezone, now), startProfit: roundedProfitOf(lifted) };
  return { ...lifted, day };
}

function withLock(account: Account, { code, until, message, numbers }: Lock): Account {
  if (account.locks.some((lock) => lock.code === code)) return account;
  const end = until === null ? '`tribunal resume`' : isoTime(until);
  const lock = { code, until, message: `${message} No entries until ${end}.`, numbers };
  return { ...account, locks: [...account.locks, lock] };
}

/** Follows the peak and closes the locks that are due. Returns its argument when nothing changes. */
export function applyProtections(before: Account, settings: Settings, now: number): Account {
  const limits = settings.protections;
  let account = passTime(before, settings, now);
  const profit = roundedProfitOf(account);
  if (profit > account.peakProfit) account = { ...account, peakProfit: profit };

  const lossPct = fallPct(account.day.startProfit, profit, settings);
  if (lossPct >= limits.dailyLossPct) {
    account = withLock(account, {
      code: 'daily_loss',
      until: account.day.endsAt,
      message: `Today's loss of ${lossPct.toFixed(1)}% has reached the limit of ${limits.dailyLossPct}%.`,
      numbers: { lossPct, limitPct: limits.dailyLossPct },
    });
  }
  if (account.stopStreak >= limits.stopStreak) {
    account = withLock(account, {
      code: 'stop_streak',
      until: now + limits.stopStreakHours * HOUR_MS,
      message: `${account.stopStreak} trades in a row were stopped out at a loss.`,
      numbers: { stopOuts: account.stopStreak, limit: limits.stopStreak },
    });
  }
  const drawdownPct = fallPct(account.peakProfit, profit, settings);
  if (drawdownPct >= limits.drawdownPct) {
    account = withLock(account, {
      code: 'drawdown',
      until: settings.exchange.mode === 'live' ? null : now + limits.drawdownDays * DAY_MS,
      message: `The drawdown of ${drawdownPct.toFixed(1)}% has reached the limit of ${limits.drawdownPct}%.`,
      numbers: { drawdownPct, limitPct: limits.drawdownPct },
    });
  }
  return account;
}
