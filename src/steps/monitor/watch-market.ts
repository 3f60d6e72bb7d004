import type { Account } from '../../domain/account/account.js';
import { activeSymbols, type Health, healthOf } from '../../domain/account/health.js';
import { messageOf, UnlistedError } from '../../domain/errors.js';
import { midPrice } from '../../domain/market/instrument.js';
import { MINUTE_MS } from '../../domain/time.js';
import { sightDeviation, sightSpike } from '../../domain/triggers/price-moves.js';
import { sightReview } from '../../domain/triggers/review-due.js';
import type { Sighting } from '../../domain/triggers/watch.js';
import type { TriggerSink } from '../../ports/trigger-sink.js';
import type { With } from '../context.js';
import { REVIEWS } from '../cycle/reviews.js';
import { readAccount } from '../trading/account-item.js';
import { reconcileAll } from '../trading/reconcile.js';
import { fireCrossings } from './fire-crossings.js';
import { reportMissedWindows } from './windows.js';

type Needs = With<'market' | 'exchange'>;

export interface MonitorPass {
  reconciled: number;
  triggers: number;
  health: Health;
  /** What went wrong, one line each. None of it kept the rest from being done. */
  failures: string[];
}

type Check = [what: string, look: () => Promise<Sighting[]>];

/** Symbols with a position come first, so that theirs are the first runs when the whole market moves. */
function checksOf({ settings, market, store, clock }: Needs, { positions }: Account): Check[] {
  const { priceDeviation, priceSpike, reviewDue } = settings.triggers;
  const now = clock.now();
  const symbols = settings.symbols.toSorted((a, b) => Number(b in positions) - Number(a in positions));
  const deviations = Object.values(positions).map(
    (position): Check => [
      position.symbol,
      async () => sightDeviation(settings, position, midPrice(await market.quote(position.symbol))),
    ],
  );
  const spikes = symbols.map(
    (symbol): Check => [
      symbol,
      async () => {
        const { candles } = await market.path(symbol, now - priceSpike.withinMinutes * MINUTE_MS, now);
        return sightSpike(settings, symbol, candles);
      },
    ],
  );
  const reviews: Check = [
    'Reviews',
    async () =>
      (await store.list(REVIEWS))
        .filter(({ key }) => settings.symbols.includes(key))
        .flatMap(({ key, value }) => sightReview(settings, key, value, key in positions, now)),
  ];
  return [
    ...(priceDeviation.enabled ? deviations : []),
    ...(priceSpike.enabled ? spikes : []),
    ...(reviewDue.enabled ? [reviews] : []),
  ];
}

/** One minute's look: stops and targets first, then whatever should start a debate. */
export async function watchMarket(context: Needs, sink: TriggerSink): Promise<MonitorPass> {
  const failures: string[] = [];
  const attempt = <T>(what: string, work: Promise<T>): Promise<T | undefined> =>
    work.catch((error: unknown) => {
      // A delisted symbol has its own alerts, and must not make the monitor look dead to all the others.
      if (!(error instanceof UnlistedError)) failures.push(`${what}: ${messageOf(error)}`);
      return undefined;
    });

  let account = await readAccount(context.store);
  const active = activeSymbols(account);
  for (const [symbol, problem] of await reconcileAll(context, active)) failures.push(`${symbol}: ${problem}`);
  if (active.length > 0) account = await readAccount(context.store);
  const health = healthOf(account, context.clock.now());

  const [sightings] = await Promise.all([
    Promise.all(checksOf(context, account).map(([what, look]) => attempt(what, look()))),
    attempt('Windows', reportMissedWindows(context)),
  ]);
  const seen = sightings.flatMap((found) => found ?? []);
  const triggers = (await attempt('Triggers', fireCrossings(context, sink, 'prices', seen))) ?? 0;
  return { reconciled: active.length, triggers, health, failures: [...new Set(failures)] };
}
