import { describe, test } from 'vitest';
import { openAccount, SYMBOL } from '../support/venues/account.js';
import { PLACING, VENUE_MARKETS } from '../support/venues/venue.js';

describe.concurrent.for(VENUE_MARKETS)('a connection that $id $market closes', (options) => {
  test('fails no read, unless it happens every time', async (test) => {
    const { exchange, market, venue } = await openAccount(test, options);
    for (const read of [() => market.quote(SYMBOL), () => exchange.holding(SYMBOL)]) {
      const fault = venue.failNext({ drop: true, times: 3 });
      await read();
      test.expect(fault.times).toBe(0);
    }
    venue.failNext({ drop: true, times: 99 });
    await test.expect(exchange.holding(SYMBOL)).rejects.toThrow(/Cannot reach/);
  });

  test('never makes an order go out again', async (test) => {
    const { venue, send } = await openAccount(test, options);
    venue.failNext({ match: PLACING, drop: true });
    test.expect((await send('buy', '0.01')).result.outcome).toBe('unresolved');
    test.expect(venue.requests.filter(({ route }) => PLACING.test(route))).toHaveLength(1);
  });
});
