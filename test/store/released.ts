import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { scratch } from '../support/cli.js';
import { trendingMarket } from '../support/context.js';
import { startVenue } from '../support/venues/venue.js';

/** What release 0b72628 stored and printed, as `freeze-release.ts` recorded it. Nothing in it is ever edited. */
const RELEASE = 'test/fixtures/release-0b72628';
export const RELEASED_FOLDER = join(RELEASE, 'data');
export const scene = JSON.parse(readFileSync(join(RELEASE, 'scene.json'), 'utf8'));
export const releasedItems = JSON.parse(gunzipSync(readFileSync(join(RELEASE, 'items.json.gz'))).toString());

export function releasedFolder(parent = scratch()) {
  const folder = join(parent, 'data');
  cpSync(RELEASED_FOLDER, folder, { recursive: true });
  return folder;
}

/** The venue as the release left it: it is sent the release's own orders again. */
export async function releasedVenue(setTime, now) {
  setTime(scene.sent[0].time);
  const venue = await startVenue({ clock: { now }, candles: trendingMarket().candles });
  onTestFinished(() => venue.close());
  for (const { time, price, url, ...request } of scene.sent) {
    setTime(time);
    venue.setPrice(price);
    const reply = await fetch(new URL(url, venue.settings.baseUrl), request);
    if (!reply.ok) throw new Error(await reply.text());
  }
  setTime(scene.time);
  return venue;
}
