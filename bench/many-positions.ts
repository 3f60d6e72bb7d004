import { trailAndCloseMany } from '../test/support/venues/many-positions.js';
import { VENUE_MARKETS } from '../test/support/venues/venue.js';

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

const seconds = (ms: number): number => Math.round(ms / 100) / 10;

const rows = [];
for (const options of VENUE_MARKETS) {
  const { trail, close } = await trailAndCloseMany(options);
  for (const [work, { totalMs, lastOrderMs, gaps, requests, table }] of Object.entries({ trail, close })) {
    rows.push({
      market: `${options.id} ${options.market}`,
      work,
      'total s': seconds(totalMs),
      'last order s': seconds(lastOrderMs),
      'longest gap s': seconds(Math.max(0, ...gaps.map(({ ms }) => ms))),
      requests: requests.length,
      throttled: requests.filter(({ throttled }) => throttled).length,
      writes: table.writes,
      'writes refused': table.refusals,
      'table throttles': table.throttles,
    });
  }
}
console.table(rows);
