import { ExchangeAccessError, ExchangeError, InputError } from '../../../domain/errors.js';
import type { RejectionCause as Cause } from '../../../domain/orders/order.js';
import { type Reply, replyOf } from '../failure.js';
import type { TradingVenue } from '../source.js';

/** An order that was stopped on this machine, before it could be sent. */
export class WithheldError extends ExchangeError {
  override name = 'WithheldError';

  constructor(
    readonly reason: Cause,
    message: string,
  ) {
    super(message);
  }
}

/**
 * The codes that prove that no order was made or changed. `expired` holds those that say nothing against the order itself: it came
 * too late, or during a settlement. Left out on purpose are a duplicate id, since that order exists, and the time-outs that
 * look like refusals: Binance's -1006 and -1007, OKX's 50004 and 51149, Bybit's 10000, 10016, 170007 and 170146.
 */
const CODES: Record<TradingVenue, Partial<Record<Cause, number[]>>> = {
  binance: {
    access: [-4192, -4402],
    funds: [-2018, -2019, -2027, -2028],
    size: [-1111, -4003, -4004, -4005, -4023, -4164],
    would_trigger: [-2021],
    price_limit: [-2020, -4016, -4024, -4131, -4183, -4184],
    expired: [-1021, -5028],
    other: [
      -1100, -1102, -1106, -1116, -1121, -1122, -2022, -2023, -2024, -2025, -2026, -4002, -4013, -4014, -4045, -4061,
      -4087, -4118, -4120, -4140, -4141, -4400, -4401, -4403,
    ],
  },
  okx: {
    funds: [51008, 51119, 51127, 51131, 51502],
    size: [51004, 51005, 51007, 51020, 51100, 51101, 51108, 51112, 51120, 51121, 51185, 51201, 51202, 51203, 51275],
    would_trigger: [51278, 51280],
    price_limit: [51006, 51031, 51116, 51122, 51135, 51136, 51137, 51138],
    expired: [50102, 51030],
    other: [
      50014, 51000, 51001, 51009, 51010, 51021, 51022, 51023, 51024, 51025, 51027, 51028, 51029, 51109, 51110, 51124,
      51133, 51139, 51155, 51169, 51170, 51174, 51205, 51250, 51261, 51503, 51506, 51508, 51509, 51510,
    ],
  },
  bybit: {
    access: [110123, 110124, 110125, 110132, 170209],
    funds: [30256, 110004, 110006, 110007, 110012, 110044, 110045, 110051, 110052, 110053, 110131, 170033, 170131],
    size: [110094, 170124, 170136, 170137, 170140, 170148, 170197, 170198, 170228, 170229, 170341, 170381, 170382],
    would_trigger: [110092, 110093],
    price_limit: [30208, 30209, 110003, 110118, 110120, 110121, 170132, 170133, 170192, 170193, 170194, 170371, 170372],
    expired: [10002, 110063],
    other: [
      10001, 10029, 30228, 110001, 110008, 110009, 110010, 110017, 110020, 110021, 110023, 110034, 110040, 110042,
      110066, 110074, 110086, 110089, 110090, 110103, 170121, 170130, 170134, 170139, 170142, 170151, 170157, 170159,
      170203, 170204, 170206, 170210, 170213, 170217, 170241, 170312, 170810,
    ],
  },
};

/** Binance spot gives many refusals one code, which a duplicate id shares, and tells them apart in words. */
const BINANCE_SHARED_CODES = ['-1013', '-2010'];
const BINANCE_WORDS: [RegExp, Cause][] = [
  [/insufficient balance/i, 'funds'],
  [/would (trigger immediately|immediately trigger)/i, 'would_trigger'],
  [/LOT_SIZE|NOTIONAL|Invalid quantity|QTY is zero/, 'size'],
  [/PERCENT_PRICE/, 'price_limit'],
  [
    /^Filter failure|Market is closed|not supported for this symbol|for this account|Unsupported order combination/,
    'other',
  ],
  [/disabled on this account|may not place or cancel|trading is not enabled/, 'access'],
];

/** Why an order was refused, or undefined if it was not. One that was never `signed` was never sent. */
export function causeOf(venue: TradingVenue, error: unknown, signed: boolean): Cause | undefined {
  if (error instanceof WithheldError) return error.reason;
  if (error instanceof ExchangeAccessError) return 'access';
  if (!signed) return error instanceof InputError ? 'other' : undefined;
  const reply = replyOf(error);
  return reply && listedCause(venue, reply);
}

/** A server's error is never a refusal, whatever code it carries. */
function listedCause(venue: TradingVenue, { status, code, text }: Reply): Cause | undefined {
  if (status >= 500 || code === undefined || /duplicate/i.test(text)) return undefined;
  if (venue === 'binance' && BINANCE_SHARED_CODES.includes(code)) {
    return BINANCE_WORDS.find(([words]) => words.test(text))?.[1];
  }
  const causes = Object.entries(CODES[venue]) as [Cause, number[]][];
  return causes.find(([, codes]) => codes.includes(Number(code)))?.[0];
}
