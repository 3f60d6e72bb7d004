import * as z from 'zod';
import { renderAccount, renderDay } from '../../domain/chat/render-account.js';
import { DAY_MS, HOUR_MS, isoDate, utcDay } from '../../domain/time.js';
import { zoneDay, zoneOffsetMs } from '../../domain/triggers/zone.js';
import { PREDICTIONS, TRADES } from '../../ports/collections.js';
import { ABSENT, type Collection } from '../../ports/store.js';
import type { Core } from '../context.js';
import { readAccount } from '../trading/account-item.js';

/** Trades are keyed by their entry, so yesterday's exits are looked for among this many of the latest entries. */
const RECENT_TRADES = 1000;

/** The zone's day number on which the last digest went out. */
const DIGEST: Collection<number> = { name: 'chat-digest', format: 1, schema: z.number() };
const KEY = 'sent';

/** Reports on the zone's previous day, at the first call from `chat.digestHour` on. Of two callers, one sends. */
export async function sendDigestIfDue({ settings, store, clock, notifier }: Core): Promise<void> {
  const { chat, schedule } = settings;
  const now = clock.now();
  const hour = ((now + zoneOffsetMs(schedule.timezone, now)) % DAY_MS) / HOUR_MS;
  if (!chat.digest || hour < chat.digestHour) return;
  const today = zoneDay(schedule.timezone, now);
  const sent = await store.get(DIGEST, KEY);
  // A clock set back over midnight repeats no digest, and one that was days ahead holds none up.
  if (sent?.value === today || sent?.value === today + 1) return;

  const [account, predictions, trades] = await Promise.all([
    readAccount(store),
    store.list(PREDICTIONS, { from: utcDay(now - 2 * DAY_MS - HOUR_MS) }),
    store.list(TRADES, { newestFirst: true, limit: RECENT_TRADES }),
  ]);
  const isYesterday = (time: number): boolean => zoneDay(schedule.timezone, time) === today - 1;
  const day = renderDay(
    isoDate((today - 1) * DAY_MS),
    predictions.flatMap(({ value }) => (isYesterday(value.time) ? value : [])),
    trades.flatMap(({ value }) => (isYesterday(value.exitTime) ? value : [])).sort((a, b) => a.exitTime - b.exitTime),
    settings,
  );
  const text = `${day}\n\n${renderAccount(account, settings, now)}`;
  if (await store.put(DIGEST, KEY, today, sent?.version ?? ABSENT)) notifier.notify({ kind: 'text', text });
}
