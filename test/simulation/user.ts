import Big from 'big.js';

/** A level between the stop and the price, or now and then a looser one. */
function otherLevel({ venue, chaos }, { symbol, stopPrice }) {
  const level = Number(stopPrice) + (venue.prices[symbol] - stopPrice) * chaos.pick([0.3, 0.6, -0.5]);
  // Rounded away from the price, since a venue takes no stop that has already been reached.
  const round = level < venue.prices[symbol] ? Math.floor : Math.ceil;
  return String(round(10 * level) / 10);
}

/** The user closes some or all of the position. */
function closeByHand({ venue, chaos }, { symbol, side, quantity }) {
  // The holding may include the dust of earlier trades, and the stop may not yet allow for an earlier sale.
  const position = new Big(Math.min(quantity, venue.holdings[symbol].abs().toNumber()));
  const part = position.times(chaos.pick([1, 0.5])).round(3, Big.roundDown);
  if (part.gt(0)) venue.trade(symbol, side, part, `hand${venue.fills.length}`);
}

/** What people do to a position in the exchange's own app. */
export function meddle(world, symbol) {
  const { venue, chaos, referee } = world;
  const [stop, ...more] = venue.openOrders(symbol);
  if (stop?.kind !== 'stop' || stop.executed || more.length > 0) return;
  if (venue.holdings[symbol].abs().lt(stop.quantity)) return;
  const holdsOwn = venue.usersCoins[symbol].gt(0);
  if (holdsOwn && chaos.fault('own_coins_sold')) {
    if (chaos.chance(0.5)) venue.cancel(stop.clientId);
    referee.excuse(symbol);
    // More than any position, since a sale of just the position's size is taken to be of the position.
    return venue.sellUsersCoins(symbol, new Big(150));
  }
  if (venue.stopMove === 'amend' && chaos.fault('stop_edited')) return venue.editStop(stop, otherLevel(world, stop));
  // Among the user's own coins a sale of the position can race an exit unseen, so that is left to the unit tests.
  if (!holdsOwn && chaos.fault('hand_set_stop')) {
    venue.cancel(stop.clientId);
    return venue.setStopByHand(stop, otherLevel(world, stop));
  }
  const closes = !holdsOwn && chaos.fault('hand_trade');
  if (!closes && !chaos.fault('stop_removed')) return;
  referee.excuse(symbol);
  venue.cancel(stop.clientId);
  if (closes) closeByHand(world, stop);
}
