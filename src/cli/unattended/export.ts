import { openAccount } from '../../wiring/session.js';
import type { AccountOptions } from '../options.js';
import { printResult } from '../output.js';
import { exportedText, exportFolder, exportRecords } from './export-records.js';

export async function exportAccount(options: AccountOptions & { out?: string }): Promise<void> {
  const account = await openAccount(options);
  try {
    const exported = await exportRecords(account, options.out ?? exportFolder(options.dataDir, account));
    printResult(options.json, { account: account.accountKey, ...exported }, () => exportedText(exported));
  } finally {
    await account.close();
  }
}
