import * as z from 'zod';
import { amount, amountOrEmpty, amountOrNone, amountOrZero, id, side, time, timeOrZero } from './venue.js';

/** The rows of a reply, which OKX always wraps in `data`. */
export function rowsOf<T>(row: z.ZodType<T>, reply: unknown): T[] {
  return z.object({ code: z.literal('0'), data: z.array(row) }).parse(reply).data;
}

export function onlyRow<T>(row: z.ZodType<T>, reply: unknown): T {
  return z.object({ code: z.literal('0'), data: z.tuple([row]) }).parse(reply).data[0];
}

export const acknowledgement = z.object({ sCode: z.literal('0') });

export const configRow = z.object({
  uid: z.string().optional(),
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
  instId: z.string(),
  ordId: id,
  clOrdId: z.string(),
  ordType: z.string(),
  state: z.string(),
  side,
  sz: amountOrZero,
  accFillSz: amountOrZero,
  avgPx: amountOrZero,
  fee: amountOrZero,
  feeCcy: z.string(),
  uTime: time,
});
export type Order = z.infer<typeof orderRow>;

export const stopRow = z.object({
  instId: z.string(),
  algoId: id,
  algoClOrdId: z.string(),
  ordType: z.string(),
  tdMode: z.string(),
  state: z.string(),
  side,
  sz: amountOrZero,
  tgtCcy: z.string().optional(),
  closeFraction: amountOrNone,
  slTriggerPx: amountOrNone,
  triggerPx: amountOrNone,
  ordIdList: z.array(id).default([]),
  cTime: time,
  uTime: timeOrZero,
  triggerTime: timeOrZero,
});
export type Stop = z.infer<typeof stopRow>;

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

export const billRow = z.object({
  instId: z.string(),
  billId: id,
  ts: time,
  balChg: amountOrEmpty,
  mgnMode: z.string(),
});

export const balanceRow = z.object({
  details: z.array(z.object({ ccy: z.string(), cashBal: amountOrEmpty, availBal: amountOrEmpty })),
});

export const positionRow = z.object({
  instId: z.string(),
  pos: amountOrZero,
  posSide: z.string(),
  mgnMode: z.string(),
});

export const tierRow = z.object({ maxSz: amount, mmr: amount });

export const tickerRow = z.object({ last: amount });
