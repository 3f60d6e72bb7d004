import { pause, resume } from '../../steps/trading/pause.js';
import { readStatus, type Status } from '../../steps/trading/status.js';
import { openAccount } from '../../wiring/session.js';
import type { AccountOptions } from '../options.js';
import { printResult } from '../output.js';
import { accountName, blockLines } from './status-text.js';

function text(status: Status): string {
  const name = accountName(status.exchange);
  if (status.paused)
    return `Paused: no new entries on ${name}. Stops and exits go on. \`tribunal resume\` undoes this.`;
  const blocks = blockLines(status);
  return [`Resumed on ${name}.${blocks.length > 0 ? ' These still hold entries back:' : ''}`, ...blocks].join('\n  ');
}

export async function setPaused(paused: boolean, options: AccountOptions): Promise<void> {
  const core = await openAccount(options);
  try {
    await (paused ? pause(core) : resume(core));
    const status = await readStatus(core);
    printResult(options.json, { account: status.account, paused: status.paused, locks: status.locks }, () =>
      text(status),
    );
  } finally {
    await core.close();
  }
}
