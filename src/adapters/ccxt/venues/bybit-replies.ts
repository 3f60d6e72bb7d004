import * as z from 'zod';
import { amount, amountOrEmpty, amountOrNone, amountOrZero, id, side, time } from './venue.js';

export function resultOf<T>(result: z.ZodType<T>, reply: unknown): T {
  return z.object({ retCode: z.literal(0), result }).parse(reply).result as T;
}

export function pageOf<T>(row: z.ZodType<T>, reply: unknown): { list: T[]; nextPageCursor?: string | null } {
  return resultOf(z.object({ list: z.array(row), nextPageCursor: z.string().nullish() }), reply);
}

export const acknowledgement = z.object({ orderId: id });

export const orderRow = z.object({
  orderId: id,
  orderLinkId: z.string(),
  orderStatus: z.string(),
  orderType: z.string(),
  side,
  qty: amountOrZero,
  marketUnit: z.string().optional(),
  stopOrderType: z.string().default(''),
  triggerPrice: amountOrNone,
  triggerDirection: z.coerce.number().default(0),
  stopLoss: amountOrNone,
  cumExecQty: amountOrZero,
  updatedTime: time,
});
export type Order = z.infer<typeof orderRow>;

const tradeRow = z.object({
  orderId: id,
  side,
  execQty: amount,
  execPrice: amount,
  execFee: amountOrZero,
  feeCurrency: z.string().optional(),
  execTime: time,
});

/** Funding is listed among the executions. It is no trade, and need not be shaped like one. */
export const executionRow = z.union([z.object({ execType: z.literal('Funding') }).transform(() => null), tradeRow]);

export const settlementRow = z.object({ id, symbol: z.string(), transactionTime: time, funding: amountOrZero });

export const positionRow = z.object({ positionIdx: z.number(), side: z.string(), size: amountOrEmpty });

export const coinRow = z.object({
  coin: z.string(),
  walletBalance: amountOrEmpty,
  locked: amountOrZero,
  spotBorrow: amountOrZero,
  bonus: amountOrZero,
  totalOrderIM: amountOrZero,
  totalPositionIM: amountOrZero,
});

export const walletResult = z.object({ list: z.tuple([z.object({ coin: z.array(coinRow) })]) });

export const tickerResult = z.object({ list: z.tuple([z.object({ lastPrice: amountOrNone })]) });

export const keyResult = z.object({
  userID: id.nullish(),
  readOnly: z.number(),
  ips: z.array(z.string()),
  permissions: z.record(z.string(), z.array(z.string())),
});

export const tierRow = z.object({
  riskLimitValue: amount,
  maintenanceMargin: z.coerce.number(),
  initialMargin: z.coerce.number(),
  maxLeverage: amount,
  mmDeduction: amountOrZero,
});
