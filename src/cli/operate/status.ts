import { readStatus } from '../../steps/trading/status.js';
import type { AccountOptions } from '../options.js';
import { printResult } from '../output.js';
import { openElsewhere, operate } from './operated-account.js';
import { statusText } from './status-text.js';

export function status(options: AccountOptions): Promise<void> {
  return operate(options, async (account) => {
    const [result, elsewhere] = await Promise.all([readStatus(account), openElsewhere(account)]);
    printResult(options.json, { ...result, elsewhere }, () => statusText(result, elsewhere));
  });
}
