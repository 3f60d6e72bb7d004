import type { Account } from '../account/account.js';
import { pendingEntries } from '../account/ledger.js';
import type { Settings } from '../settings/settings.js';
import type { Action } from './action.js';

/** Holds that an exit on another symbol could lift. */
const FULL = ['max_positions', 'open_risk_cap', 'exposure_cap'];

/** How many entries like this one the limits that all symbols share still have room for. */
export function roomFor({ kind, code, numbers }: Action, account: Account, { risk }: Settings): number {
  if (kind !== 'enter') return FULL.includes(code) ? 0 : Number.POSITIVE_INFINITY;
  const { notional = 0, limit_exposure: exposure, limit_open_risk: openRisk } = numbers;
  const taken = Object.keys(account.positions).length + pendingEntries(account).length;
  const rooms = [exposure, openRisk].flatMap((limit) => (limit === undefined ? [] : Math.floor(limit / notional)));
  return Math.min((risk.maxPositions ?? Number.POSITIVE_INFINITY) - taken, ...rooms);
}
