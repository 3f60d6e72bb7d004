import * as z from 'zod';
import { decimalSchema } from '../decimal.js';
import { instrumentSchema } from '../market/instrument.js';
import { REGIMES } from '../market/snapshot.js';
import { NEW_SYMBOL_STATE, type SymbolState, symbolStateSchema } from '../orders/symbol-state.js';
import { originSchema } from '../orders/tracked-order.js';
import { EXIT_REASONS } from '../records/trade.js';
import { sideSchema } from '../risk/action.js';

const exitReasonSchema = z.enum(EXIT_REASONS);

const positionSchema = z.object({
  /** The id of the decision that opened it. */
  id: z.string(),
  symbol: z.string(),
  side: sideSchema,
  /** What Tribunal holds now, net of fees taken in the base coin. */
  quantity: decimalSchema,
  entryPrice: decimalSchema,
  /** When the entry was claimed, and when it last changed. Its fills lie between. */
  claimedAt: z.number(),
  openedAt: z.number(),
  stop: decimalSchema,
  target: z.number().nullable(),
  trails: z.boolean(),
  /** The last price seen, and since when. */
  mark: z.number(),
  markedAt: z.number(),
  regime: z.enum(REGIMES),
  reason: z.string(),

  /** The venue's id of the account that holds it, where the venue says. */
  accountId: z.string().nullable(),
  /** Kept here so that an exit needs no market data, and read anew when the venue refuses an order. */
  instrument: instrumentSchema,
  /** What the first stop put at risk, in the quote currency. */
  risk: z.number(),
  stops: z.array(z.object({ time: z.number(), price: z.number() })),
  bestClose: z.number(),
  /** The close of the last candle that the stop has followed. */
  trailedTo: z.number().nullable(),

  /** All quote currency received less all paid, fees and funding included. */
  cash: decimalSchema,
  fees: decimalSchema,
  funding: decimalSchema,
  /** The time of the last funding payment booked, and of the last look for more. */
  fundedTo: z.number(),
  fundingCheckedAt: z.number(),
  /** The closing fills so far. */
  closed: z
    .object({ quantity: decimalSchema, cost: decimalSchema, time: z.number(), reason: exitReasonSchema })
    .nullable(),

  /** What the user holds on the same side, which is never Tribunal's to sell. */
  others: decimalSchema,
  /** The venue's ids of Tribunal's closing orders, and the time of the last fill booked as the user's. */
  venueIds: z.array(z.string()),
  handFillsTo: z.number(),
  /** Since when the venue has shown less than this position. */
  missingSince: z.number().nullable(),
  /**
   * What is checked before the next order. `full`: the user may have stepped in, so their fills and their stops are read
   * as well as the holding.
   */
  audit: z.enum(['none', 'holding', 'full']),

  /** Set once the position must go. It outlives the worker that decided so. */
  exit: z.object({ reason: exitReasonSchema, origin: originSchema.nullable(), retryAt: z.number() }).nullable(),
  /** Orders in a row that came to nothing. */
  failures: z.int(),
  stopRetryAt: z.number(),
});
export type Position = z.infer<typeof positionSchema>;

const lockSchema = z.object({
  code: z.enum(['daily_loss', 'stop_streak', 'drawdown']),
  /** Null lasts until `resume`. */
  until: z.number().nullable(),
  message: z.string(),
  numbers: z.record(z.string(), z.number()),
});
export type Lock = z.infer<typeof lockSchema>;

/** The one versioned item of an account. Every change to it is a conditional write. */
export const accountSchema = z.object({
  /** Tribunal's own realised profit, after fees and funding. */
  realised: decimalSchema,
  /** The quote currency of every amount here, from the first fill on. */
  currency: z.string().nullable(),
  positions: z.record(z.string(), positionSchema),
  /** `for_change` is the pause that a deploy sets and lifts. A person's pause replaces it, and so outlasts the deploy. */
  paused: z.literal([false, true, 'for_change']),
  /** The latest scored trades, oldest first, in multiples of their risk after costs. */
  kelly: z.array(z.object({ id: z.string(), r: z.number() })),
  symbols: z.record(z.string(), symbolStateSchema),
  orderCount: z.int(),
  locks: z.array(lockSchema),
  /** These hold profit, not equity, so that a change of `capital` is no gain or loss. */
  day: z.object({ endsAt: z.number(), startProfit: z.number() }),
  peakProfit: z.number(),
  stopStreak: z.int(),
});
export type Account = z.infer<typeof accountSchema>;

export const NEW_ACCOUNT: Account = {
  realised: '0',
  currency: null,
  positions: {},
  paused: false,
  kelly: [],
  symbols: {},
  orderCount: 0,
  locks: [],
  day: { endsAt: 0, startProfit: 0 },
  peakProfit: 0,
  stopStreak: 0,
};

export function symbolState(account: Account, symbol: string): SymbolState {
  return account.symbols[symbol] ?? NEW_SYMBOL_STATE;
}

export function withSymbolState(account: Account, symbol: string, change: Partial<SymbolState>): Account {
  const next = { ...account };
  next.symbols = { ...account.symbols };
  next.symbols[symbol] = { ...symbolState(account, symbol), ...change };
  return next;
}

export function withPosition(account: Account, position: Position): Account {
  const next = { ...account };
  next.positions = { ...account.positions };
  next.positions[position.symbol] = position;
  return next;
}
