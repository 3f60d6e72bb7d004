import type { Briefing } from '../debate/briefing.js';
import type { Plan } from '../risk/action.js';
import type { Decision } from './decision.js';
import type { Tca } from './tca.js';
import type { Trade } from './trade.js';

export type AlertCode =
  | 'run_failed'
  | 'record_failed'
  | 'scoring_failed'
  | 'folder_locked'
  | 'missed_window'
  | 'unresolved_order'
  | 'no_stop'
  | 'silent_monitor'
  | 'key_rejected'
  | 'protection_lock'
  | 'budget_spent'
  | 'foreign_orders'
  | 'traded_by_hand'
  | 'wrong_account'
  | 'delisted'
  | 'symbol_left_out'
  | 'dust';

export interface Alert {
  kind: 'alert';
  code: AlertCode;
  symbol: string | null;
  message: string;
}

/** Something the people behind an account should hear of. */
export type Notice =
  | { kind: 'started'; briefing: Briefing; deadline: number }
  | { kind: 'approval'; plan: Plan; deadline: number }
  | { kind: 'verdict'; decision: Decision }
  | { kind: 'fill'; tca: Tca }
  | { kind: 'closed'; trade: Trade }
  | Alert
  /** Words that are ready to send: the daily digest, or the answer to a chat command. */
  | { kind: 'text'; text: string };
