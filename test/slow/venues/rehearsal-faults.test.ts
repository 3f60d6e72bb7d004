import { describe, expect, test } from 'vitest';
import { demoAccount } from '../../rehearsal/rehearsal.js';
import { VENUE_MARKETS } from '../../support/venues/venue.js';

/** Each is armed to strike at request number `skip`. Those that pass by themselves must not fail the rehearsal. */
const FAULTS = {
  'a lost reply': { passes: true, how: { handled: true, drop: true } },
  'a lost request': { how: { drop: true } },
  'a refusal': { how: { refuse: 'funds' } },
  'an outage of six requests': { how: { status: 502, body: '', times: 6 } },
  throttling: { passes: true, how: { status: 429, headers: { 'retry-after': '30' }, body: '' } },
  'Ctrl-C': {},
  'an outage for good': { leaves: true, how: { status: 502, body: '', times: Infinity } },
};

describe.concurrent.for(VENUE_MARKETS)('a rehearsal on $id $market', (options) => {
  test.for(Object.keys(FAULTS))('cleans up, or says what is left, after %s at each step', async (name, context) => {
    const { how, passes, leaves } = FAULTS[name];
    const sound = await demoAccount(context, options);
    await sound.market.instrument('BTC/USDT');
    sound.venue.requests.length = 0;
    await sound.rehearse();

    for (const [skip, { route }] of sound.venue.requests.entries()) {
      // Every order, and a share of the queries that shifts from fault to fault.
      if (route.startsWith('GET') && skip % 7 !== Object.keys(FAULTS).indexOf(name)) continue;
      const t = await demoAccount(context, options);
      await t.market.instrument('BTC/USDT');
      const stop = new AbortController();
      const { requests } = t.venue;
      requests.length = 0;
      if (how) t.venue.failNext({ skip, ...how });
      else {
        requests.push = (request) => {
          if (requests.length === skip) stop.abort();
          return Array.prototype.push.call(requests, request);
        };
      }
      const result = await t.rehearse({ signal: stop.signal }).catch(() => ({ ok: false, left: [] }));
      const at = `request ${skip}, ${route}: ${JSON.stringify(result.checks?.filter(({ status }) => status !== 'ok'))}`;
      expect(t.gained().gte(0), at).toBe(true);
      // Bybit's spot stop is withheld when the price cannot be checked just before it.
      if (passes && !route.endsWith('/tickers')) expect(result.ok, at).toBe(true);
      if (!leaves) expect([result.left, t.isClean()], at).toEqual([[], true]);
      for (const { clientId } of t.book.open('BTC')) expect(result.left.join(), at).toContain(clientId);
      if (t.gained().gte(t.book.step)) expect(result.left.join(), at).toMatch(/held/);
    }
  });
});
