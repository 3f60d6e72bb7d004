import * as z from 'zod';

/** Every fact an agent may cite, by the analyst that reads it, with its meaning as prompts and pages give it. */
export const FACTS = {
  technical: {
    close: 'last close',
    change_24h_pct: '24-hour change, %',
    change_7d_pct: '7-day change, %',
    ema20: '20-candle EMA',
    ema50: '50-candle EMA',
    sma_50d: '50-day average, the daily trend',
    rsi: 'RSI(14)',
    macd_histogram: 'MACD(12,26,9) histogram',
    adx: 'ADX(14)',
    plus_di: '+DI(14)',
    minus_di: '-DI(14)',
    bb_upper: 'upper Bollinger band (20, 2)',
    bb_lower: 'lower Bollinger band (20, 2)',
    support: 'lowest low of 60 candles',
    resistance: 'highest high of 60 candles',
    high_20d: 'highest close of 20 days',
    low_20d: 'lowest close of 20 days',
    volume_ratio: 'volume over its 20-candle mean',
    volume_delta_pct: 'taker buys minus sells, % of 24-hour volume',
  },
  onchain: {
    exchange_netflow_usd: 'daily inflow minus outflow at exchanges, the stand-in for whale moves',
    exchange_netflow_7d_usd: 'the same over 7 days',
    exchange_supply_change_30d_pct: 'coins held at exchanges, 30-day change, %',
    stablecoin_supply_usd: 'stablecoin supply',
    stablecoin_change_30d_pct: 'its 30-day change, %',
    open_interest_usd: 'futures open interest',
    open_interest_change_7d_pct: 'its 7-day change, %',
  },
  sentiment: {
    fear_greed: 'Fear & Greed index, 0 to 100',
    fear_greed_change_7d: 'its 7-day change, points',
    funding_rate_pct: 'last funding rate, % per 8h',
    funding_7d_mean_pct: 'its 7-day mean, %',
    news_count_24h: 'distinct relevant headlines in 24 hours',
    news_tone: 'keyword tone of those headlines, -1 to 1',
  },
  fundamental: {
    mvrv: 'market value over realised value',
    active_addresses: 'daily active addresses',
    active_addresses_change_30d_pct: 'their 7-day mean, 30-day change, %',
    transactions_change_30d_pct: 'transactions, 7-day mean, 30-day change, %',
    hash_rate_change_30d_pct: 'hash rate, 7-day mean, 30-day change, %',
    btc_dominance_pct: 'Bitcoin share of crypto market value, %',
    btc_dominance_change_30d: 'its 30-day change, points',
  },
  risk: {
    atr: 'ATR(14)',
    atr_pct: 'ATR, % of close',
    volatility_ratio: 'ATR/close over its 180-candle median',
    exposure_pct: 'open exposure, % of equity',
    open_risk_pct: 'what all positions lose at their stops, % of equity',
    drawdown_pct: 'account drawdown, %',
    position_entry: 'entry price of the open position',
    position_stop: 'its stop',
    position_pnl_pct: 'its floating profit, %',
  },
  /** Every role reads these. */
  basket: {
    basket_coins: 'coins that the account trades',
    basket_rank: 'this one among them by trend strength, 1 is best',
    basket_change_24h_pct: 'their mean 24-hour change, %',
    basket_change_7d_pct: 'their mean 7-day change, %',
    basket_above_trend_pct: 'share of them above their 50-day average, %',
  },
} as const;

export type FactName = { [Role in keyof typeof FACTS]: keyof (typeof FACTS)[Role] }[keyof typeof FACTS];

/** A fact that is not known is left out. A value is always finite. */
export type Facts = Partial<Record<FactName, number>>;
export const factsSchema: z.ZodType<Facts> = z.record(z.string(), z.number());
