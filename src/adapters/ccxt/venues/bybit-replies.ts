import * as z from 'zod';
import { amount, amountOrZero, id, side, time } from './venue.js';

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
  cumExecQty: amountOrZero,
  updatedTime: time,
});

export const executionRow = z.object({
  orderId: id,
  execType: z.string(),
  side,
  execQty: amount,
  execPrice: amount,
  execFee: amountOrZero,
  feeCurrency: z.string().optional(),
  execTime: time,
});

export const settlementRow = z.object({ id, symbol: z.string(), transactionTime: time, funding: amountOrZero });

export const positionRow = z.object({ positionIdx: z.number(), side: z.string(), size: amount });

export const coinRow = z.object({
  coin: z.string(),
  walletBalance: amount,
  locked: amountOrZero,
  spotBorrow: amountOrZero,
  bonus: amountOrZero,
  totalOrderIM: amountOrZero,
  totalPositionIM: amountOrZero,
});

export const walletResult = z.object({ list: z.tuple([z.object({ coin: z.array(coinRow) })]) });

export const tickerResult = z.object({ list: z.tuple([z.object({ lastPrice: amount })]) });

export const keyResult = z.object({
  readOnly: z.number(),
  ips: z.array(z.string()),
  permissions: z.record(z.string(), z.array(z.string())),
});
