/** What the account's owner does in the venue's own app. Each returns the book's order, whose `id` is its venue id. */
export function byHand(book) {
  const closing = (base) => (book.spot ? 'sell' : book.position(base).lt(0) ? 'buy' : 'sell');
  const whole = (base) => {
    const held = book.spot ? book.free(base) : book.position(base).abs();
    return held.minus(held.mod(book.rules(base).step));
  };

  return {
    /**
     * By default a market stop for all that is held. `style` may be 'stop-limit', 'oco' (with `takeProfit`), 'position'
     * (a perpetual position's own stop, of no fixed size), 'trigger' (locks no coins), 'take-profit' or 'trailing'.
     */
    stop(stopPrice, { base = 'BTC', side = closing(base), quantity = whole(base), style = 'stop', takeProfit } = {}) {
      const terms = { base, side, quantity, reduceOnly: !book.spot };
      const limitPrice = style === 'stop-limit' ? String(stopPrice) : undefined;
      const stop = book.place({ ...terms, stopPrice: String(stopPrice), limitPrice, style });
      if (style !== 'oco') return stop;
      stop.takeProfit = String(takeProfit);
      book.place({ ...terms, stopPrice: stop.takeProfit, style: 'take-profit', pairedTo: stop });
      return stop;
    },

    /** Edits the trigger of the newest resting stop, whoever placed it. The order keeps its ids. */
    moveStop(stopPrice, base = 'BTC') {
      return book.amend((order) => order.base === base && order.style !== 'take-profit', String(stopPrice));
    },

    trade(side, quantity, base = 'BTC') {
      return book.place({ base, side, quantity });
    },

    cancelAll(base = 'BTC') {
      book.cancelAll(base);
    },
  };
}
