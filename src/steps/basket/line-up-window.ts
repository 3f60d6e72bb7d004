import { type LineUp, lineUp, lineUpSchema } from '../../domain/triggers/line-up.js';
import type { Collection, Store } from '../../ports/store.js';
import type { With } from '../context.js';
import { readAccount } from '../trading/account-item.js';
import { BASKET_KEY, BASKETS, rankBasket } from './read-basket.js';

const LINE_UPS: Collection<LineUp> = { name: 'line-up', format: 1, schema: lineUpSchema };
const LINE_UP_KEY = 'latest';

/** Of the newest window. */
export async function readLineUp(store: Store): Promise<LineUp | undefined> {
  return (await store.get(LINE_UPS, LINE_UP_KEY))?.value;
}

/** Settles which of the symbols that are `due` a window debates, and returns them all in the order of their runs. */
export async function lineUpWindow(
  context: With<'market'>,
  window: number,
  due: readonly string[],
): Promise<readonly string[]> {
  const { settings, store, notifier } = context;
  if (settings.symbols.length < 2) return due;
  const before = await store.get(BASKETS, BASKET_KEY);
  const [basket, account] = await Promise.all([rankBasket(context), readAccount(store)]);
  for (const [symbol, reason] of Object.entries(basket.absent)) {
    if (before?.value.absent[symbol] !== undefined) continue;
    notifier.notify({
      kind: 'alert',
      code: 'symbol_left_out',
      symbol,
      message: `Windows leave ${symbol} out for now. ${reason}`,
    });
  }
  const settled = lineUp(window, due, basket, account, settings);
  await store.set(LINE_UPS, LINE_UP_KEY, settled);
  return settled.symbols;
}
