import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { accountSource } from '../../src/web/account-source.js';
import { writeReport } from '../../src/web/report.js';
import { serveDashboard } from '../../src/web/server.js';
import { scratch } from '../support/cli.js';
import { launchChromium } from './chromium.js';

export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

let browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

export async function dashboardOf({ context }) {
  const { url, close } = await serveDashboard(accountSource(context), 0);
  onTestFinished(close);
  return url;
}

export async function reportOf({ context, markets }, input = {}) {
  const file = join(scratch(), 'report.html');
  await writeReport(file, { title: 'Test report', core: context, markets, ...input });
  return pathToFileURL(file).href;
}

/** Opens a page. The test fails if the page logs an error or a warning, throws, or asks another origin for anything. */
export async function visit(url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  page.setDefaultTimeout(20_000);
  const faults = [];
  page.on('console', (message) => /error|warning/.test(message.type()) && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => {
    if (!request.url().startsWith(url.split('#')[0]) && !/^(data|blob):/.test(request.url()))
      faults.push(request.url());
  });
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  await page.locator('h1').waitFor();
  return Object.assign(page, { faults });
}

/** Where the rightmost patch of a theme colour is drawn on the price chart, found as an eye would find it. */
export async function lastPatchOf(page, variable) {
  const chart = page.locator('.chart.price');
  await chart.scrollIntoViewIfNeeded();
  const found = await page.waitForFunction((name) => {
    const probe = document.body.appendChild(document.createElement('i'));
    probe.style.color = `var(${name})`;
    const wanted = getComputedStyle(probe).color.match(/\d+/g).join();
    probe.remove();
    const canvas = document.querySelector('.chart.price canvas');
    const { width, height } = canvas;
    const copy = new OffscreenCanvas(width, height).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, width, height);
    const has = (x, y) => data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3).join() === wanted;
    const box = canvas.getBoundingClientRect();
    for (let x = width - 1; x > 2; x--) {
      for (let y = 0; y < height - 2; y++) {
        // Three pixels square is more than a letter's stroke or a line.
        if ([0, 1, 2].every((left) => [0, 1, 2].every((down) => has(x - left, y + down)))) {
          return { x: box.x + ((x - 2) * box.width) / width, y: box.y + ((y + 1) * box.height) / height };
        }
      }
    }
  }, variable);
  return found.jsonValue();
}
