import { test, vi } from 'vitest';
import { trailAndCloseMany } from '../../support/venues/many-positions.js';
import { VENUE_MARKETS } from '../../support/venues/venue.js';

vi.setConfig({ maxConcurrency: VENUE_MARKETS.length });

// `npm run bench:positions` prints the times. Here only what happened, and in which order, is asserted.
test.concurrent.for(VENUE_MARKETS)('fifty positions on $id $market trail and close', async (options, { expect }) => {
  const { entered, trail, close, alerts } = await trailAndCloseMany(options);
  const throttled = ({ requests }) => requests.filter((request) => request.throttled).map(({ route }) => route);

  expect(entered).toEqual(Array(50).fill(['2910']));
  expect(trail.outcome).toMatchObject({ reconciled: 50, failures: [] });
  expect(trail.stops).toEqual(Object.values(trail.account.positions).map(({ stop }) => [stop]));
  expect(trail.stops.filter(([stop]) => Number(stop) > 3000)).toHaveLength(50);
  expect(trail.gaps).toEqual([]);
  expect(throttled(trail)).toEqual([]);

  expect(close.outcome.results).toMatchObject(Array(50).fill({ error: null, trade: { exitPrice: '3300' } }));
  expect([close.stillHeld, close.stops.flat(), close.account.positions]).toEqual([[], [], {}]);
  expect(throttled(close)).toEqual([]);
  // On OKX and Bybit a spot stop locks the coins, and no request both cancels it and sells them.
  const mustCancelFirst = options.market === 'spot' && options.id !== 'binance';
  expect(close.gaps).toHaveLength(mustCancelFirst ? 50 : 0);
  for (const { routes } of close.gaps) {
    expect(routes.length, routes.join()).toBeLessThanOrEqual(3);
    expect(routes.at(-1)).toMatch(/^POST \S+\/order(\/create)?$/);
  }
  expect(close.table.writes, 'a few for each position').toBeLessThan(10 * 50);
  expect(alerts).toEqual([]);
});
