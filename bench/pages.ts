// Times the dashboard and the report with 10,000 decisions. It needs Chromium, so it has its own command.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { openDatabase } from '../src/local/database.js';
import { ACCOUNT, DECISIONS, PREDICTIONS, TCA, TRADES } from '../src/ports/collections.js';
import { DAILY_MARKS, SCOREBOOKS } from '../src/steps/reflection/collections.js';
import { writeReport } from '../src/web/report.js';
import { accountKeyOf, installationOf } from '../src/wiring/core.js';
import { launchChromium } from '../test/browser/chromium.js';
import { startVenue } from '../test/support/venues/venue.js';
import { tradedAccount } from '../test/web/traded-account.js';

const RUNS = 5;
const folder = mkdtempSync(join(tmpdir(), 'tribunal-measure-'));
const { context, markets } = await tradedAccount(2500);

const report = join(folder, 'report.html');
await writeReport(report, { title: 'Ten thousand decisions', core: context, markets });

const table = await openDatabase(join(folder, 'data'));
const store = table.storeFor(accountKeyOf(await installationOf(table), context.settings.exchange));
for (const collection of [ACCOUNT, DECISIONS, PREDICTIONS, TRADES, TCA, DAILY_MARKS, SCOREBOOKS]) {
  for (const { key, value } of await context.store.list(collection)) await store.set(collection, key, value);
}
await table.close();

const venue = await startVenue();
writeFileSync(join(folder, 'config.yaml'), JSON.stringify({ exchange: venue.settings }));
const browser = await launchChromium();

/** From asking for the page until its figures, chart and list show; and from a click until the debate does. */
async function time(url) {
  const page = await browser.newPage();
  const start = performance.now();
  await page.goto(url);
  await page.locator('.readout span').first().waitFor();
  await page.locator('table[aria-label="Decisions"]').waitFor();
  const usable = performance.now();
  await page.locator('table[aria-label="Decisions"] a').first().dispatchEvent('click');
  await page.locator('dialog .summary').waitFor();
  const opened = performance.now();
  await page.close();
  return [usable - start, opened - usable];
}

async function timeNewDashboard() {
  const command = [resolve('dist/lib/tribunal.js'), 'dashboard', '--port', '0'];
  const child = spawn(process.execPath, command, { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
  const [line] = await once(child.stdout, 'data');
  const times = await time(/http\S+/.exec(line)[0]);
  child.kill('SIGINT');
  await once(child, 'close');
  return times;
}

for (const [name, run] of [
  ['report', () => time(pathToFileURL(report).href)],
  ['dashboard', timeNewDashboard],
]) {
  const runs = [];
  while (runs.length < RUNS) runs.push(await run());
  const median = (index) => Math.round(runs.map((times) => times[index]).sort((a, b) => a - b)[(RUNS - 1) / 2]);
  console.log(`${name}: usable in ${median(0)} ms, a debate opens in ${median(1)} ms (medians of ${RUNS})`);
}
console.log(`report: ${(statSync(report).size / 1e6).toFixed(1)} MB`);

await browser.close();
await venue.close();
rmSync(folder, { recursive: true });
