import { needsApproval } from '../../domain/chat/waits.js';
import type { Action } from '../../domain/risk/action.js';
import { roomFor } from '../../domain/risk/room.js';
import { windowKey } from '../../domain/triggers/stagger.js';
import type { Core } from '../context.js';
import { admittedId } from '../cycle/admit.js';
import type { Opening } from '../cycle/parts.js';
import { loadRun } from '../cycle/wrapper.js';
import { readAccount } from '../trading/account-item.js';
import { readLineUp } from './line-up-window.js';

/** Within the gate's time limit. A run that is later still loses its turn. */
const MOST_WAIT_MS = 50_000;
const POLL_MS = 1000;

/** An entry that waits for a person's approval has had its turn. */
async function hasHadTurn({ store, settings }: Core, symbol: string, window: number): Promise<boolean> {
  const id = await admittedId(store, symbol, windowKey(symbol, window));
  if (id === undefined) return false;
  const { plan, action, failure } = await loadRun(store, id, ['plan', 'action', 'failure']);
  return (
    (action ?? failure) !== undefined ||
    (plan !== undefined && (plan.action.kind === 'hold' || needsApproval(plan, settings)))
  );
}

/**
 * A window's runs overlap, where a replay's follow each other. So when the runs ahead of this one could take the room
 * that its action needs, or make it, they go first. Returns whether the room may have changed meanwhile.
 */
export async function waitForTurn(core: Core, { symbol, trigger }: Opening, action: Action): Promise<boolean> {
  const { store, clock, settings } = core;
  if (trigger.kind !== 'schedule' || settings.symbols.length < 2) return false;
  const room = roomFor(action, await readAccount(store), settings);
  const line = room < settings.symbols.length ? await readLineUp(store) : undefined;
  if (!line || trigger.key !== windowKey(symbol, line.window)) return false;
  const ahead = line.symbols.slice(0, line.symbols.indexOf(symbol)).filter((other) => !line.passedOver.includes(other));
  const done = await Promise.all(ahead.map((other) => hasHadTurn(core, other, line.window)));
  const pending = ahead.filter((_, index) => !done[index]);
  const startedAt = clock.now();
  // One at a time, so that fifty waiting runs do not each ask after fifty others.
  for (const other of pending.length < room ? [] : pending.reverse()) {
    while (Math.abs(clock.now() - startedAt) < MOST_WAIT_MS && !(await hasHadTurn(core, other, line.window))) {
      await clock.sleep(POLL_MS);
    }
  }
  return ahead.length > 0;
}
