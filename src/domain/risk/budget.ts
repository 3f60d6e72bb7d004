import type { Account } from '../account/account.js';
import { pendingEntries } from '../account/ledger.js';
import type { Settings } from '../settings/settings.js';
import type { Denial } from './action.js';

const ADAPTIVE_CAP_PCT = 3;

/** The most that the account may have at risk, in percent of equity. `table` has a cap only if one is set. */
export function openRiskCapPct({ maxOpenRiskPct, profile }: Settings['risk']): number | null {
  return maxOpenRiskPct ?? (profile === 'adaptive' ? ADAPTIVE_CAP_PCT : null);
}

/** A pending entry takes a place as a position does. */
export function noPlaceLeft(account: Account, { maxPositions }: Settings['risk']): Denial | null {
  if (maxPositions === undefined) return null;
  const taken = Object.keys(account.positions).length + pendingEntries(account).length;
  if (taken < maxPositions) return null;
  const message = `Positions and pending entries take ${taken} of the ${maxPositions} that risk.maxPositions allows.`;
  return { code: 'max_positions', message, numbers: { positions: taken, max_positions: maxPositions } };
}
