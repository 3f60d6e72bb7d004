import { execSync } from 'node:child_process';
import { chromium } from 'playwright-core';

/** The Chromium or Chrome that is on PATH. None is ever downloaded. */
export function launchChromium() {
  const found = execSync('command -v chromium || command -v chromium-browser || command -v google-chrome || true');
  const executablePath = found.toString().trim();
  if (!executablePath) throw new Error('The browser tests need chromium or google-chrome on PATH.');
  return chromium.launch({ executablePath });
}
