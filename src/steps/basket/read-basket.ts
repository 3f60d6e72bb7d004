import * as z from 'zod';
import { InputError } from '../../domain/errors.js';
import { type Basket, basketOf, basketSchema } from '../../domain/market/basket.js';
import { timeframeMs } from '../../domain/market/candle.js';
import type { Reading } from '../../domain/market/snapshot.js';
import { isStale } from '../../domain/market/take-snapshot.js';
import { withSymbols } from '../../domain/settings/with-symbols.js';
import type { Collection } from '../../ports/store.js';
import type { Core, With } from '../context.js';

const storedSchema = basketSchema.extend({ candle: z.number(), config: z.string() });

/** The newest basket, with the count of its candle since 1970 and the version of the settings that it was read under. */
export const BASKETS: Collection<z.infer<typeof storedSchema>> = { name: 'basket', format: 1, schema: storedSchema };
export const BASKET_KEY = 'latest';

function candleNow({ clock, market }: With<'market'>): number {
  return Math.floor(clock.now() / timeframeMs(market.timeframe));
}

/** Reads and ranks every symbol. One that the exchange does not answer for is left unranked. */
export async function rankBasket(context: With<'market'>): Promise<Basket> {
  const { settings, market, store, clock, versions } = context;
  const candle = candleNow(context);
  const readings: [string, Reading][] = [];
  const absent: Basket['absent'] = {};
  await Promise.all(
    settings.symbols.map((symbol) =>
      market.reading(symbol).then(
        (reading) => readings.push([symbol, reading]),
        (error: unknown) => {
          if (error instanceof InputError) absent[symbol] = error.message;
        },
      ),
    ),
  );
  const stale = (reading: Reading): boolean => isStale(reading, clock.now(), market.timeframe, settings);
  // With no symbol to trade, each run is left to fail and say why.
  const basket = basketOf(readings, readings.length > 0 ? absent : {}, stale, settings);
  if (readings.length > 0) await store.set(BASKETS, BASKET_KEY, { ...basket, candle, config: versions.config });
  return basket;
}

/** The basket at the newest candle, which all of that candle's runs share. One symbol is no basket. */
export async function readBasket(context: With<'market'>): Promise<Basket | null> {
  if (context.settings.symbols.length < 2) return null;
  const stored = (await context.store.get(BASKETS, BASKET_KEY))?.value;
  return stored?.candle === candleNow(context) && stored.config === context.versions.config
    ? stored
    : rankBasket(context);
}

/** The same context with only the symbols that have joined and not left, so that no other takes a share of the account. */
export async function amongMembers<C extends Core>(context: C): Promise<C> {
  const { settings, store } = context;
  const absent = settings.symbols.length < 2 ? {} : ((await store.get(BASKETS, BASKET_KEY))?.value.absent ?? {});
  const members = settings.symbols.filter((symbol) => !(symbol in absent));
  const whole = members.length === settings.symbols.length || members.length === 0;
  return whole ? context : { ...context, settings: withSymbols(settings, members) };
}
