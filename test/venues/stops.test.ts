import { describe, test } from 'vitest';
import { NOW, openAccount, SYMBOL } from '../support/venues/account.js';
import { VENUE_MARKETS } from '../support/venues/venue.js';

const MOVES = { 'binance spot': 'replace', 'binance perpetual': 'overlap' };

async function withLong(context, options) {
  const account = await openAccount(context, options);
  await account.send('buy', '0.5');
  return { ...account, resting: () => account.venue.book.open('BTC').map((order) => order.stopPrice) };
}

describe.concurrent.for(VENUE_MARKETS)('stops on $id $market', (options) => {
  const spot = options.market === 'spot';
  const stopMove = MOVES[`${options.id} ${options.market}`] ?? 'amend';

  test(`a stop moves by ${stopMove}, and then fires at its new trigger`, async (context) => {
    const { exchange, venue, send, resting } = await withLong(context, options);
    context.expect(exchange.stopMove).toBe(stopMove);
    const old = await send('sell', '0.4', { stopPrice: '58000' });
    const moved =
      stopMove === 'amend'
        ? { ...old, result: await exchange.amend({ ...old, stopPrice: '59000' }, NOW) }
        : await send('sell', '0.4', { stopPrice: '59000', replaces: stopMove === 'replace' ? old : undefined });
    context.expect(moved.result).toEqual({ outcome: 'accepted' });
    if (stopMove === 'overlap') await exchange.cancel(old);
    if (stopMove !== 'amend') context.expect(await exchange.lookup(old)).toMatchObject({ status: 'done', filled: '0' });
    context.expect(resting()).toEqual(['59000']);
    context.expect(await exchange.lookup(moved)).toMatchObject({ status: 'open', stopPrice: '59000' });
    venue.setPrice(58_900);
    context.expect(await exchange.lookup(moved)).toMatchObject({ status: 'done', filled: '0.4' });
  });

  test('a trigger that was edited by hand is reported', async (context) => {
    const { exchange, venue, send } = await withLong(context, options);
    const stop = await send('sell', '0.4', { stopPrice: '58000' });
    venue.byHand.moveStop('59500.5');
    context.expect(await exchange.lookup(stop)).toMatchObject({ status: 'open', stopPrice: '59500.5' });
  });

  const styles = ['stop', 'stop-limit', 'oco', 'trigger', ...(spot ? [] : ['position'])];
  test.for(styles)('a %s set by hand is listed, cancelled and looked up by its venue id', async (style, context) => {
    const { exchange, venue, resting } = await withLong(context, options);
    const byHand = async () => {
      const { id } = venue.byHand.stop(59_000, { style, quantity: '0.4', takeProfit: 65_000 });
      const stops = (await exchange.openOrders(SYMBOL)).filter(({ stopPrice }) => stopPrice);
      const quantity = style === 'position' ? null : '0.4';
      context
        .expect(stops)
        .toMatchObject([{ venueId: String(id), kind: 'stop', side: 'sell', quantity, stopPrice: '59000' }]);
      return stops[0];
    };
    const cancelled = await byHand();
    context.expect(await exchange.lookup(cancelled)).toMatchObject({ status: 'open', stopPrice: '59000' });
    await exchange.cancel(cancelled);
    context.expect(resting()).toEqual([]);
    context.expect(await exchange.lookup(cancelled)).toMatchObject({ status: 'done', filled: '0' });

    const fired = await byHand();
    venue.setPrice(59_000);
    context
      .expect(await exchange.lookup(fired))
      .toMatchObject({ status: 'done', filled: style === 'position' ? '0.5' : '0.4' });
  });

  test('a take-profit or a trailing stop is no stop-loss, where the venue can tell', async (context) => {
    const { exchange, venue } = await withLong(context, options);
    venue.byHand.stop(65_000, { style: 'take-profit', quantity: '0.1' });
    venue.byHand.stop(59_000, { style: 'trailing', quantity: '0.2' });
    const triggers = (await exchange.openOrders(SYMBOL)).map(({ quantity, stopPrice }) => [
      quantity === '0.1',
      stopPrice,
    ]);
    context.expect(triggers.sort()).toEqual([
      [false, null],
      [true, options.id === 'bybit' && spot ? '65000' : null],
    ]);
  });

  if (stopMove === 'amend') {
    test('a refused amendment leaves the stop as it was, and a stop that is gone is not brought back', async (context) => {
      const { exchange, send, resting } = await withLong(context, options);
      const stop = await send('sell', '0.4', { stopPrice: '58000' });
      const amend = (stopPrice, sendBy = NOW) => exchange.amend({ ...stop, stopPrice }, sendBy);
      context.expect(await amend('60500')).toMatchObject({ outcome: 'rejected', cause: 'would_trigger' });
      context.expect(await amend('59000', NOW - 1)).toMatchObject({ outcome: 'rejected', cause: 'expired' });
      context.expect(resting()).toEqual(['58000']);
      await exchange.cancel(stop);
      context.expect(await amend('59000')).toMatchObject({ outcome: 'rejected', cause: 'other' });
      context.expect(resting()).toEqual([]);
    });
  }

  if (spot) return;

  test('an exit goes while the stop rests, and only Bybit then removes the stop', async (context) => {
    const { exchange, send } = await withLong(context, options);
    const stop = await send('sell', '0.5', { stopPrice: '58000' });
    context.expect((await send('sell', '0.5', { reduceOnly: true })).result).toEqual({ outcome: 'accepted' });
    context
      .expect(await exchange.lookup(stop))
      .toMatchObject({ status: options.id === 'bybit' ? 'done' : 'open', filled: '0' });
  });
});

describe.concurrent('replacing a stop on Binance spot', () => {
  test('an exit takes the place of a stop set by hand', async (context) => {
    const { exchange, venue, send, resting } = await withLong(context);
    venue.byHand.stop(59_000, { style: 'oco', takeProfit: 65_000 });
    const [replaces] = await exchange.openOrders(SYMBOL);
    const exit = await send('sell', '0.4995', { reduceOnly: true, replaces });
    context.expect(await exchange.lookup(exit)).toMatchObject({ status: 'done', filled: '0.4995' });
    context.expect(resting()).toEqual([]);
  });

  test('nothing is sold when the old stop has fired, in whole or in part', async (context) => {
    const { exchange, venue, send } = await withLong(context, { balances: { BTC: '2' } });
    const replaces = await send('sell', '0.4', { stopPrice: '58000' });
    const exit = async () => (await send('sell', '0.4', { reduceOnly: true, replaces })).result;
    const [stop] = venue.book.open('BTC');
    stop.filled = stop.filled.plus('0.1');
    context.expect(await exit()).toMatchObject({ outcome: 'rejected', cause: 'other' });
    venue.setPrice(57_000);
    context.expect(await exit()).toMatchObject({ outcome: 'rejected', cause: 'other' });
    context.expect(await exchange.holding(SYMBOL)).toBe('2.0995');
  });

  test.for([
    ['size', '0.400001', '59000', 'open'],
    ['funds', '0.6', '59000', 'done'],
    ['would_trigger', '0.4', '61000', 'done'],
  ])('a successor refused for %s gives that cause', async ([cause, quantity, stopPrice, status], context) => {
    const { exchange, send } = await withLong(context);
    const replaces = await send('sell', '0.4', { stopPrice: '58000' });
    const { result } = await send('sell', quantity, { stopPrice, replaces });
    context.expect(result).toMatchObject({ outcome: 'rejected', cause });
    context.expect(await exchange.lookup(replaces)).toMatchObject({ status, filled: '0' });
  });
});
