import type { Decimal } from '../../../domain/decimal.js';
import type { Order } from './bybit-replies.js';
import { coinsFor, type Resting } from './venue.js';

/** Which way the price moves to reach a stop-loss: 1 is up and 2 is down. */
export const TRIGGER_DIRECTION = { buy: 1, sell: 2 };

/** A spot order with a take-profit and a stop-loss in one. */
const TWO_SIDED_TYPES = ['OcoOrder', 'BidirectionalTpslOrder'];
const ONE_SIDED_TYPES = ['Stop', 'StopLoss', 'PartialStopLoss', 'tpslOrder'];

/** The trigger of a stop-loss. A spot order has no direction, so its trigger is given whichever way it waits. */
export function triggerOf({
  stopOrderType,
  stopLoss,
  triggerPrice,
  triggerDirection,
  side,
}: Order): Decimal | undefined {
  if (TWO_SIDED_TYPES.includes(stopOrderType)) return stopLoss;
  const takesProfit = triggerDirection !== 0 && triggerDirection !== TRIGGER_DIRECTION[side];
  return ONE_SIDED_TYPES.includes(stopOrderType) && !takesProfit ? triggerPrice : undefined;
}

export function restingOf(order: Order): Resting {
  const { orderId, orderLinkId, orderStatus, orderType, stopOrderType, side, qty } = order;
  const waits = orderStatus === 'Untriggered';
  const trigger = waits ? triggerOf(order) : undefined;
  const closesPosition = ['StopLoss', 'TakeProfit', 'TrailingStop'].includes(stopOrderType) || qty === '0';
  const size = order.marketUnit === 'quoteCoin' ? coinsFor(qty, trigger ?? order.triggerPrice) : qty;
  return {
    clientId: orderLinkId || orderId,
    venueId: orderId,
    kind: waits ? 'stop' : orderType === 'Market' ? 'market' : 'limit',
    side,
    quantity: closesPosition ? null : size,
    stopPrice: trigger ?? null,
  };
}

/** A spot cancellation must name the list that holds the order. */
export function spotListOf({ orderStatus, stopOrderType }: Order): string {
  if (orderStatus !== 'Untriggered') return 'Order';
  return stopOrderType === 'Stop' ? 'StopOrder' : stopOrderType;
}
