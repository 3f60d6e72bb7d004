import { readStatus } from '../../steps/trading/status.js';
import { openAccount } from '../../wiring/session.js';
import type { AccountOptions } from '../options.js';
import { printResult } from '../output.js';
import { statusText } from './status-text.js';

export async function status(options: AccountOptions): Promise<void> {
  const account = await openAccount(options);
  try {
    const result = await readStatus(account);
    printResult(options.json, result, () => statusText(result));
  } finally {
    await account.close();
  }
}
