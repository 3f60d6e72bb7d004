import * as z from 'zod';
import { amount, amountOrZero, id, side, time } from './venue.js';

/** The rows of a reply, which OKX always wraps in `data`. */
export function rowsOf<T>(row: z.ZodType<T>, reply: unknown): T[] {
  return z.object({ code: z.literal('0'), data: z.array(row) }).parse(reply).data;
}

export function onlyRow<T>(row: z.ZodType<T>, reply: unknown): T {
  return z.object({ code: z.literal('0'), data: z.tuple([row]) }).parse(reply).data[0];
}

export const acknowledgement = z.object({ sCode: z.literal('0') });

export const configRow = z.object({
  acctLv: z.string(),
  posMode: z.string(),
  autoLoan: z.boolean().default(false),
  enableSpotBorrow: z.boolean().default(false),
  perm: z.string(),
  ip: z.string(),
});
export type Config = z.infer<typeof configRow>;

/** Sizes are in contracts on a swap, and a fee that was paid is negative. */
export const orderRow = z.object({
  ordId: id,
  clOrdId: z.string(),
  ordType: z.string(),
  state: z.string(),
  side,
  accFillSz: amountOrZero,
  avgPx: amountOrZero,
  fee: amountOrZero,
  feeCcy: z.string(),
  uTime: time,
});
export type Order = z.infer<typeof orderRow>;

export const stopRow = z.object({
  algoId: id,
  algoClOrdId: z.string(),
  state: z.string(),
  ordIdList: z.array(id).default([]),
  cTime: time,
  uTime: time.optional(),
});

export const fillRow = z.object({
  billId: id,
  ordId: id,
  side,
  fillSz: amount,
  fillPx: amount,
  fee: amountOrZero,
  feeCcy: z.string(),
  ts: time,
});

export const billRow = z.object({ billId: id, ts: time, balChg: amount, mgnMode: z.string() });

export const balanceRow = z.object({
  details: z.array(z.object({ ccy: z.string(), cashBal: amount, availBal: amount })),
});

export const positionRow = z.object({ pos: amountOrZero, posSide: z.string(), mgnMode: z.string() });
