import { venueName } from '../../domain/triggers/harmful-change.js';
import { pause, resume } from '../../steps/trading/pause.js';
import { readStatus, type Status } from '../../steps/trading/status.js';
import type { AccountOptions } from '../options.js';
import { printResult } from '../output.js';
import { operate } from './operated-account.js';
import { blockLines } from './status-text.js';

function text(status: Status): string {
  const name = `the ${venueName(status.exchange)} account`;
  if (status.paused) return `Paused: ${name} makes no entries until \`tribunal resume\`. Stops and exits go on.`;
  const blocks = blockLines(status);
  return [`Resumed ${name}.${blocks.length > 0 ? ' These still hold entries back:' : ''}`, ...blocks].join('\n  ');
}

export function setPaused(paused: boolean, options: AccountOptions): Promise<void> {
  return operate(options, async (core) => {
    await (paused ? pause(core) : resume(core));
    const status = await readStatus(core);
    printResult(options.json, { account: status.account, paused: status.paused, locks: status.locks }, () =>
      text(status),
    );
  });
}
