import type { Briefing } from '../debate/briefing.js';
import type { Verdict } from '../debate/replies.js';
import { toDecimal } from '../decimal.js';
import { type Action, type EntryIntent, hold, type Plan } from './action.js';
import { gateEntry, lowConfidence } from './gates.js';
import type { Conditions } from './sizing.js';

type Ruling = Pick<Plan, 'action' | 'intent' | 'positionId'>;

export function withoutOrder(action: Action): Ruling {
  return { action, intent: null, positionId: null };
}

function held(code: string, message: string): Ruling {
  return withoutOrder(hold({ code, message, numbers: {} }));
}

/** Turns a verdict into an entry, an exit or a hold. A verdict never reverses a position in one step. */
export function ruleOn(verdict: Verdict, briefing: Briefing, conditions: Conditions): Ruling {
  const { symbol, price, account, settings } = conditions;
  const { signal, confidence, target, reason } = verdict;
  if (signal === 'HOLD') return held('judge_hold', 'The judge ruled HOLD.');
  const side = signal === 'BUY' ? 'long' : 'short';

  const position = account.positions[symbol];
  // The judge ruled on the position it was shown. A SELL meant to close a long must not open a short.
  if (position?.openedAt !== briefing.position?.openedAt) {
    return held('position_changed', 'The position changed during the debate.');
  }
  if (position) {
    if (position.side === side) return held('position_open', `The ${side} stays open.`);
    const doubt = lowConfidence(confidence, settings.risk.minConfidence);
    if (doubt) return withoutOrder(hold(doubt));
    const action: Action = {
      kind: 'exit',
      side: position.side,
      quantity: position.quantity,
      price: toDecimal(price),
      stop: null,
      code: 'judge',
      message: 'The judge ended the trade.',
      numbers: {},
      proposal: null,
    };
    return { action, intent: null, positionId: position.id };
  }

  if (side === 'short' && settings.exchange.market === 'spot') {
    return held('nothing_to_sell', 'There is no position to sell, and spot has no shorts.');
  }
  if (!settings.symbols.includes(symbol))
    return held('not_configured', `${symbol} is not among the configured symbols.`);
  const { regime, facts } = briefing.snapshot;
  const intent: EntryIntent = { side, confidence, target, regime: regime.name, atr: facts.atr ?? 0, reason };
  const action = gateEntry(intent, conditions);
  return action.kind === 'enter' ? { action, intent, positionId: null } : withoutOrder(action);
}
