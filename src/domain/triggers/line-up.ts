import * as z from 'zod';
import { type Account, symbolState } from '../account/account.js';
import type { Basket } from '../market/basket.js';
import { usesModels } from '../models/choice.js';
import type { Denial } from '../risk/action.js';
import type { Settings } from '../settings/settings.js';

/** It is settled as a window starts, so that an entry during the window lets no further symbol into the debates. */
export const lineUpSchema = z.object({
  window: z.number(),
  /** The order of the window's runs. */
  symbols: z.array(z.string()),
  /** Those that no model debates. */
  passedOver: z.array(z.string()),
});
export type LineUp = z.infer<typeof lineUpSchema>;

/** Positions go first, since an exit makes room. The rest go by rank, and the best that could enter are debated. */
export function lineUp(
  window: number,
  due: readonly string[],
  { ranks, idle, absent }: Basket,
  account: Account,
  settings: Settings,
): LineUp {
  const rankOf = (symbol: string): number => ranks[symbol] ?? Number.MAX_SAFE_INTEGER;
  const byRank = due.filter((symbol) => !(symbol in absent)).sort((a, b) => rankOf(a) - rankOf(b));
  const flat = byRank.filter((symbol) => !account.positions[symbol]);
  const symbols = [...byRank.filter((symbol) => account.positions[symbol]), ...flat];
  if (!usesModels(settings)) return { window, symbols, passedOver: [] };
  const cannotEnter = (symbol: string): number =>
    Number(idle.includes(symbol) || window < symbolState(account, symbol).cooldownUntil);
  const passedOver = flat.sort((a, b) => cannotEnter(a) - cannotEnter(b)).slice(settings.schedule.maxDebates);
  return { window, symbols, passedOver };
}

export function notAmongBest(rank: number | undefined, { maxDebates }: Settings['schedule']): Denial {
  const standing = rank === undefined ? 'It could not be ranked' : `It ranks ${rank}`;
  const message = `${standing}, and a window debates only its positions and the best ${maxDebates} other symbols that could enter (schedule.maxDebates).`;
  return { code: 'max_debates', message, numbers: { ...(rank && { rank }), max_debates: maxDebates } };
}
