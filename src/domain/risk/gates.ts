import { openRiskOf } from '../account/ledger.js';
import { entryBlock } from '../account/protections.js';
import { dec, roundToStep, toDecimal } from '../decimal.js';
import { round } from '../market/window-facts.js';
import { type Action, type Denial, type EntryIntent, hold, type Proposal, signOf } from './action.js';
import { noPlaceLeft, openRiskCapPct } from './budget.js';
import { kelly } from './kelly.js';
import { MOST_MARGIN_AT_RISK } from './liquidation.js';
import { leastQuantity } from './minimum-order.js';
import { lossAtStop, rewardRisk } from './reward-risk.js';
import { type Conditions, type Limit, type Size, sizeEntry } from './sizing.js';
import { propose, stopPrice, stopShare } from './stops.js';

const LIMIT_NAMES: Record<Limit, string> = {
  table: 'the sizing table',
  risk_budget: 'the risk allowed a trade',
  kelly: 'Kelly',
  risk_share: "the symbol's share of the risk budget",
  exchange_minimum: "the exchange's smallest order, which is more than the symbol's share of the risk budget",
  open_risk: 'the room left in the risk budget',
  exposure: 'the exposure cap',
  balance: 'the free balance',
  exchange_maximum: "the exchange's largest order",
};

export function lowConfidence(confidence: number, minimum: number): Denial | null {
  if (confidence >= minimum) return null;
  return {
    code: 'low_confidence',
    message: `Confidence ${confidence} is below ${minimum}.`,
    numbers: { confidence, minimum },
  };
}

/** Every gate and limit between a verdict and an entry. It runs at the gate, and again on a fresh quote. */
export function gateEntry(intent: EntryIntent, conditions: Conditions): Action {
  const { symbol, price, account, settings, now } = conditions;
  const { risk, exchange } = settings;
  const { side, target, confidence } = intent;
  const proposal = propose(intent, price, risk);
  const deny = (code: string, message: string, numbers: Denial['numbers'] = {}): Action =>
    hold({ code, message, numbers }, proposal);

  if (account.positions[symbol]) return deny('position_open', `${symbol} already has a position.`);
  const doubt = lowConfidence(confidence, risk.minConfidence);
  if (doubt) return hold(doubt, proposal);
  if (intent.regime === 'UNCLEAR') return deny('unclear_regime', 'No entry is made while the regime is unclear.');
  if (target === null ? !proposal.trails : !(target > 0)) return deny('no_target', 'The judge named no target.');
  // A trend trade needs no target, but a judge who names one on the wrong side has not understood the trade.
  if (target !== null && !(signOf(side) * (target - price) > 0)) {
    return deny('bad_target', `A ${side} at ${price} cannot have a target of ${target}.`, { price, target });
  }

  const stop = stopShare(intent, price, risk);
  const numbers: Denial['numbers'] = { stop_pct: round(100 * stop, 100) };
  if (stop * (exchange.market === 'spot' ? 1 : exchange.leverage) > MOST_MARGIN_AT_RISK) {
    const remedy = exchange.market !== 'spot' && exchange.leverage > 1 ? ' Lower exchange.leverage.' : '';
    return deny('stop_too_wide', `A stop ${numbers.stop_pct}% away would protect nothing.${remedy}`, numbers);
  }
  // A trend trade makes no forecast, so the target gate and Kelly have nothing to weigh.
  const ratio =
    proposal.trails || target === null ? null : rewardRisk(Math.abs(target - price) / price, stop, settings);
  if (ratio !== null) {
    numbers.reward_risk = round(ratio, 1000);
    if (ratio < risk.minRewardRisk) {
      const message = `Reward/risk after costs is ${numbers.reward_risk}, below ${risk.minRewardRisk}.`;
      return deny('reward_risk', message, { ...numbers, minimum: risk.minRewardRisk });
    }
  }
  const block = entryBlock(account, symbol, now) ?? noPlaceLeft(account, risk);
  if (block) return hold(block, proposal);

  const edge = ratio !== null && risk.profile === 'adaptive' ? kelly(account.kelly, confidence, ratio) : null;
  if (edge) {
    numbers.win_rate = round(edge.winRate, 1000);
    numbers.payoff = round(edge.payoff, 1000);
    // A share that is zero but for rounding is no edge either.
    if (!(edge.share > 1e-9)) {
      const message = `Kelly sees no edge in a win rate of ${numbers.win_rate} at a payoff of ${numbers.payoff}.`;
      return deny('no_edge', message, numbers);
    }
  }
  return sizedEntry(proposal, sizeEntry(intent, proposal.stop, edge, conditions), numbers, conditions);
}

/** Puts a size on the exchange's grid, or says why no order can be made of it. */
function sizedEntry(proposal: Proposal, size: Size, gated: Denial['numbers'], conditions: Conditions): Action {
  const { price, account, instrument, settings } = conditions;
  const { equity, limits, boundBy, notional } = size;
  const { side } = proposal;
  const numbers: Denial['numbers'] = { ...gated, equity: round(equity, 100) };
  const deny = (code: string, message: string): Action => hold({ code, message, numbers }, proposal);
  const pctOfEquity = (amount: number): number => (equity > 0 ? round((100 * amount) / equity, 100) : 0);

  for (const [name, allowed] of Object.entries(limits)) numbers[`limit_${name}`] = round(allowed, 100);
  const openRisk = openRiskOf(account, settings);
  const capPct = openRiskCapPct(settings.risk);
  numbers.open_risk_pct = pctOfEquity(openRisk);
  if (capPct !== null) numbers.max_open_risk_pct = capPct;
  if (notional === 0 && boundBy === 'exposure') return deny('exposure_cap', 'The exposure cap is reached.');
  if (notional === 0 && boundBy === 'open_risk') {
    const message = `${numbers.open_risk_pct}% of equity is at risk already, which leaves too little of the ${capPct}% that risk.maxOpenRiskPct allows.`;
    return deny('open_risk_cap', message);
  }

  // Fourteen digits drop the float noise that would turn 25 into 24.9999.
  const quantity = roundToStep(dec((notional / price).toPrecision(14)), instrument.quantityStep, 'down');
  const stopAt = stopPrice(side, proposal.stop, instrument.priceStep);
  numbers.notional = round(quantity.toNumber() * price, 100);
  if (signOf(side) * (price - Number(stopAt)) <= 0) {
    return deny('stop_too_close', "The exchange's price step leaves no room for a stop.");
  }
  const least = leastQuantity(instrument, Math.min(price, Number(stopAt)), settings.exchange);
  if (quantity.lt(least)) {
    numbers.minimum = Math.max(Number(instrument.minNotional), Number(instrument.minQuantity) * price);
    const message = `${LIMIT_NAMES[boundBy]} allows ${round(notional, 100)}, too little for the exchange's minimum of ${round(numbers.minimum, 100)} on the entry and its stop.`;
    return deny('below_minimum', message.charAt(0).toUpperCase() + message.slice(1));
  }

  const atRisk = quantity.toNumber() * lossAtStop(side, price, proposal.stop, settings.exchange);
  numbers.at_risk = round(atRisk, 100);
  numbers.open_risk_pct = pctOfEquity(openRisk + atRisk);
  return {
    kind: 'enter',
    side,
    quantity: quantity.toFixed(),
    price: toDecimal(price),
    stop: stopAt,
    code: boundBy,
    message: `The size is bound by ${LIMIT_NAMES[boundBy]}.`,
    numbers,
    proposal,
  };
}
