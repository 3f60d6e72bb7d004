import { cpSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { readAccount } from '../../src/steps/trading/account-item.js';
import { scratch, tribunal, writeConfig } from '../support/cli.js';
import { shiftedTime } from '../support/shifted-time.js';
import { PLACING } from '../support/venues/venue.js';
import { releasedFolder, releasedVenue, scene } from './released.js';
import { localTable } from './tables.js';

it("has an order's claim in the folder's files by the time the exchange sees the order", async () => {
  const [cwd, copy, clock] = [scratch(), scratch(), shiftedTime(0)];
  const folder = releasedFolder(cwd);
  const venue = await releasedVenue(clock.set, clock.now);
  writeConfig(cwd, { ...scene.settings, exchange: { ...venue.settings, mode: 'live' } });
  let order;
  const copyOnArrival = (route) => {
    if (order || !PLACING.test(route)) return false;
    cpSync(folder, copy, { recursive: true });
    order = venue.requests.at(-1).params;
    return true;
  };
  venue.failNext({ match: { test: copyOnArrival }, stall: true });

  const closing = tribunal(['close'], { cwd, env: { ...venue.secrets, ...clock.env() } });
  onTestFinished(() => closing.child.kill('SIGKILL'));
  await vi.waitFor(() => expect(order).toMatchObject({ side: 'SELL' }), 20_000);
  const account = await readAccount((await localTable(copy)).storeFor(scene.status.live.account));
  expect(JSON.stringify(account)).toContain(`"clientId":"${order.newClientOrderId}"`);
});
