const brief = (order) =>
  order && `${order.purpose} ${order.clientId.slice(-5)} ${order.state} ${order.quantity}@${order.stopPrice}`;

/** Prints what the venue does and each change of a symbol's stored state, to explain one run. */
export function trace({ scheduler, venue, referee, settings }) {
  const print = (...words) => console.error(new Date(scheduler.time).toISOString().slice(11, 23), ...words);
  print(settings.exchange.market, venue.stopMove);
  for (const method of ['place', 'amend', 'cancel', 'trade', 'setStopByHand', 'editStop', 'changeRules', 'movePrice']) {
    const act = venue[method].bind(venue);
    venue[method] = (first, ...rest) => {
      const result = act(first, ...rest);
      const { symbol, clientId, kind, quantity, stopPrice } = first;
      const terms = symbol ? [symbol, clientId.slice(-5), kind, quantity, stopPrice] : [first];
      print('venue', method, ...terms, ...(method === 'place' ? [] : rest.map(String)), result?.filled ?? result ?? '');
      return result;
    };
  }
  const watch = referee.watch.bind(referee);
  const shown = {};
  referee.watch = (account) => {
    for (const [symbol, { order, replaced }] of Object.entries(account.symbols)) {
      const { quantity, stop, audit, failures, exit } = account.positions[symbol] ?? {};
      const position = quantity && `${quantity} stop ${stop} audit ${audit} failures ${failures} exit ${exit?.reason}`;
      const line = [position ?? 'flat', brief(order), brief(replaced)].filter(Boolean).join(' | ');
      if (shown[symbol] !== line) print(symbol, line);
      shown[symbol] = line;
    }
    watch(account);
  };
}
