import { trendOf } from '../../agents/rules/trend.js';
import { NEW_ACCOUNT } from '../../domain/account/account.js';
import { pushKelly } from '../../domain/account/kelly-window.js';
import type { Facts } from '../../domain/market/facts.js';
import { backendOf } from '../../domain/models/choice.js';
import { moveShadow, type ScorebookChange, settleShadow } from '../../domain/scoring/scorebook.js';
import {
  followShadow,
  KELLY_GATE,
  type ShadowTrade,
  shadowResult,
  type Tape,
} from '../../domain/scoring/shadow-trade.js';
import { ACCOUNT, ACCOUNT_KEY } from '../../ports/collections.js';
import { updateItem } from '../../ports/update-item.js';
import type { With } from '../context.js';
import { amendPrediction, withOutcome } from './amend-prediction.js';

/** Moves each refused entry along the market's path, and books those that have ended. */
export async function scoreShadows(
  { store, market, clock, settings }: With<'market'>,
  symbol: string,
  shadows: readonly ShadowTrade[],
  changes: ScorebookChange[],
): Promise<void> {
  const now = clock.now();
  const from = shadows.reduce((earliest, { checkedTo }) => Math.min(earliest, checkedTo), now);
  const trails = shadows.some(({ proposal }) => proposal.trails);
  const facts: Facts = trails ? (await market.reading(symbol)).facts : {};
  const tape: Tape = {
    path: await market.path(symbol, from, now),
    closed: { timeframe: market.timeframe, candles: trails ? await market.candles(symbol, from, now) : [] },
    atr: facts.atr,
    // `rules` ends a position at the trend line, but gives no such verdict on a symbol that is flat.
    trend: backendOf(settings, 'judge') === 'rules' ? trendOf(facts) : 0,
  };

  for (const shadow of shadows) {
    const next = followShadow(shadow, tape, settings);
    if ('proposal' in next) {
      if (next !== shadow) changes.push((scorebook) => moveShadow(scorebook, next));
      continue;
    }
    const { id, code, openedAt } = shadow;
    const funding = settings.exchange.market === 'spot' ? [] : await market.fundingRates(symbol, openedAt, next.time);
    const result = shadowResult(shadow, next, funding, settings);
    const outcome = result > 0 ? 'missed_gain' : 'avoided_loss';
    const stored = await amendPrediction(store, id, (prediction) => withOutcome(prediction, outcome, '0', result));
    const r = stored?.r ?? result;
    if (code === KELLY_GATE)
      await updateItem(store, ACCOUNT, ACCOUNT_KEY, NEW_ACCOUNT, (account) => pushKelly(account, { id, r }));
    changes.push((scorebook) => settleShadow(scorebook, shadow, r));
  }
}
