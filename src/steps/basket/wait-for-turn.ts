import { needsApproval } from '../../domain/chat/waits.js';
import type { Action } from '../../domain/risk/action.js';
import { roomFor } from '../../domain/risk/room.js';
import { isRecent, MINUTE_MS } from '../../domain/time.js';
import { windowKey } from '../../domain/triggers/stagger.js';
import type { Core } from '../context.js';
import { admittedId } from '../cycle/admit.js';
import type { Opening } from '../cycle/parts.js';
import { loadRun } from '../cycle/wrapper.js';
import { readAccount } from '../trading/account-item.js';
import { readLineUp } from './line-up-window.js';

/** Counted from the run's start, since its price grows stale. A run ahead that is later still loses its turn. */
const MOST_WAIT_MS = 3 * MINUTE_MS;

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
 * A window's runs overlap, where a replay's follow each other. So a run waits while those ahead of it could take the
 * room that its action needs, or could make room by an exit.
 */
export async function mustWaitForTurn(
  core: Core,
  { symbol, trigger, asOf }: Opening,
  action: Action,
): Promise<boolean> {
  const { store, clock, settings } = core;
  if (trigger.kind !== 'schedule' || settings.symbols.length < 2 || !isRecent(asOf, clock.now(), MOST_WAIT_MS))
    return false;
  const account = await readAccount(store);
  const room = roomFor(action, account, settings);
  const line = room < settings.symbols.length ? await readLineUp(store) : undefined;
  if (!line || trigger.key !== windowKey(symbol, line.window)) return false;
  const mayExit = (other: string): boolean => (account.positions[other]?.openedAt ?? line.window) < line.window;
  const ahead = line.symbols
    .slice(0, line.symbols.indexOf(symbol))
    .filter((other) => (action.kind === 'enter' ? !line.passedOver.includes(other) : mayExit(other)));
  // The nearest are the likeliest to be under way, and the count stops as soon as it is enough.
  let pending = 0;
  for (const other of ahead.length < room ? [] : ahead.reverse()) {
    if (!(await hasHadTurn(core, other, line.window)) && ++pending >= room) return true;
  }
  return false;
}
