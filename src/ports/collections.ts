import { type Account, accountSchema } from '../domain/account/account.js';
import { accountFromFormat1 } from '../domain/account/upgrade-account.js';
import { withOtherPositions } from '../domain/debate/briefing.js';
import { type CallRecord, callRecordSchema } from '../domain/debate/usage.js';
import { type Decision, decisionSchema } from '../domain/records/decision.js';
import { type Prediction, predictionSchema } from '../domain/records/prediction.js';
import { type Tca, tcaSchema } from '../domain/records/tca.js';
import { type Trade, tradeSchema } from '../domain/records/trade.js';
import type { Collection } from './store.js';

export const ACCOUNT: Collection<Account> = {
  name: 'account',
  format: 2,
  schema: accountSchema,
  upgrades: [accountFromFormat1],
};
export const ACCOUNT_KEY = 'state';

/** Both keyed by `decisionKey(id)`. */
export const DECISIONS: Collection<Decision> = {
  name: 'decision',
  format: 2,
  schema: decisionSchema,
  upgrades: [withOtherPositions],
};
export const PREDICTIONS: Collection<Prediction> = { name: 'prediction', format: 1, schema: predictionSchema };

/** Keys start with `decisionKey(id)` and `#`. */
export const CALLS: Collection<CallRecord> = { name: 'call', format: 1, schema: callRecordSchema };

/** Keyed by `decisionKey` of the decision that opened the trade. */
export const TRADES: Collection<Trade> = {
  name: 'trade',
  format: 2,
  schema: tradeSchema,
  // Format 2 only adds an exit reason.
  upgrades: [(stored) => stored],
};

/** Keys start with the ISO time of the fill. */
export const TCA: Collection<Tca> = { name: 'tca', format: 1, schema: tcaSchema };
