import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { median } from 'simple-statistics';
import { loadConfig } from '../src/config/load-config.js';
import { decisionId, decisionKey } from '../src/domain/records/decision.js';
import { HOUR_MS, utcDay } from '../src/domain/time.js';
import { DECISIONS, PREDICTIONS } from '../src/ports/collections.js';
import { ABSENT } from '../src/ports/store.js';
import { openLocalAccount } from '../src/wiring/local-account.js';
import { startVenue } from '../test/support/venues/venue.js';
import { CLI, report, sample } from './measure.js';

const BATCH = 20;

/** Copies the folder's one decision and its prediction back through time, into the table and the log. */
async function fill(config: string, dataDir: string, count: number): Promise<void> {
  const { store, close } = await openLocalAccount(await loadConfig({ config }), dataDir);
  const [[decision], [prediction]] = await Promise.all([store.list(DECISIONS), store.list(PREDICTIONS)]);
  if (!decision || !prediction) throw new Error('The first decision was not recorded.');
  for (let batch = 0; batch < count / BATCH; batch++) {
    const time = decision.value.asOf - (count / BATCH - batch + 24) * HOUR_MS;
    const copies = Array.from({ length: BATCH }, async (_, index) => {
      const id = decisionId(utcDay(time), new Date(time).getUTCHours() * BATCH + index + 1);
      await store.put(DECISIONS, decisionKey(id), { ...decision.value, id, asOf: time }, ABSENT);
      await store.put(
        PREDICTIONS,
        decisionKey(id),
        { ...prediction.value, id, time, actual_outcome: 'flat', pnl: '0' },
        ABSENT,
      );
    });
    await Promise.all(copies);
  }
  await close();
}

/** A live decision and `status`, on an empty store and on a full one, in turns so that drift hits both alike. */
export async function benchStore(cwd: string, stored: number, runs: number): Promise<void> {
  const venue = await startVenue();
  const config = join(cwd, 'live.yaml');
  writeFileSync(config, JSON.stringify({ exchange: venue.settings, feeds: { enabled: false } }));
  const time = async (command: string, dataDir: string): Promise<number> =>
    (await sample([CLI, command, '--config', config, '--data-dir', dataDir], cwd)).ms;
  await time('debate', 'empty');
  await time('debate', 'full');
  await fill(config, join(cwd, 'full'), stored);
  for (const command of ['status', 'debate']) {
    const [empty, full]: [number[], number[]] = [[], []];
    for (let run = 0; run < runs; run++) {
      empty.push(await time(command, 'empty'));
      full.push(await time(command, 'full'));
    }
    const work = command === 'status' ? 'status' : 'debate on rules, with ccxt on a loopback exchange';
    report(work, `${median(empty).toFixed(0)} ms`, command === 'status' ? 'must 600 ms' : '');
    report(`  with ${stored} stored decisions`, `${(median(full) / median(empty)).toFixed(2)} times`, 'must 1.2 times');
  }
  await venue.close();
}
