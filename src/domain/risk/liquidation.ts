import { round } from '../market/window-facts.js';
import { type Denial, type Side, signOf } from './action.js';

/** Liquidation follows the mark price and a stop the last price, so a stop may go only this share of the way to it. */
export const MOST_MARGIN_AT_RISK = 0.8;

/** A long that borrows nothing is safe down to zero. */
export function canBeLiquidated(side: Side, leverage: number): boolean {
  return side === 'short' || leverage > 1;
}

/** On isolated margin. Cross margin liquidates no sooner, as long as the rest of the account is not under water. */
export function liquidationPrice(side: Side, price: number, leverage: number, maintenanceMargin: number): number {
  const sign = signOf(side);
  return (price * (1 - sign / leverage)) / (1 - sign * maintenanceMargin);
}

export function liquidationFirst(side: Side, price: number, stop: number, liquidation: number): Denial | null {
  if (signOf(side) * (price - stop) <= MOST_MARGIN_AT_RISK * signOf(side) * (price - liquidation)) return null;
  const at = Number(liquidation.toPrecision(6));
  const message = `The exchange would liquidate a ${side} from ${price} at about ${at}, too close to its stop at ${stop}. Lower exchange.leverage.`;
  return {
    code: 'liquidation_first',
    message,
    numbers: { stop, liquidation: at, stop_pct: round(100 * Math.abs(1 - stop / price), 100) },
  };
}
