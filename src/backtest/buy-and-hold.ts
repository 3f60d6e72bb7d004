import { BuyAndHold } from '../domain/account/buy-and-hold.js';
import { type Candle, candleEnd } from '../domain/market/candle.js';
import { countWhile } from '../domain/market/count-while.js';
import type { MarketHistory } from '../domain/market/history.js';
import type { Settings } from '../domain/settings/settings.js';
import { EquityCurve } from './performance.js';
import type { Histories, Period } from './period.js';

/** Each symbol is bought at the open of its first decision, and sold at its last close. */
export function buyAndHold(settings: Settings, histories: Histories, { start, end, stays }: Period): EquityCurve {
  const tracks = [...stays].map(([symbol, { from, to }]) => {
    const { candles, timeframe } = histories.get(symbol) as MarketHistory;
    const closeOf = (index: number): number =>
      index < candles.length ? candleEnd((candles[index] as Candle).time, timeframe) : Number.POSITIVE_INFINITY;
    const next = countWhile(candles, ({ time }) => time < from);
    return { symbol, from, to, candles, closeOf, next, nextClose: closeOf(next) };
  });

  const holder = new BuyAndHold(settings);
  const curve = new EquityCurve(start, settings.capital);
  const changes = [...new Set(tracks.flatMap(({ from, to }) => [from, to]))].sort((a, b) => a - b);
  for (const change of changes) {
    for (;;) {
      let time = Number.POSITIVE_INFINITY;
      for (const { nextClose } of tracks) time = Math.min(time, nextClose);
      if (time > change) break;
      for (const track of tracks) {
        if (track.nextClose !== time) continue;
        holder.mark(track.symbol, (track.candles[track.next] as Candle).close);
        track.nextClose = track.closeOf(++track.next);
      }
      curve.mark(time, holder.value);
    }
    const joining = tracks.filter(({ from }) => from === change);
    holder.change(
      new Map(joining.map(({ symbol, candles, next }) => [symbol, (candles[next] as Candle).open])),
      tracks.filter(({ to }) => to === change).map(({ symbol }) => symbol),
    );
  }
  curve.end(end, holder.value);
  return curve;
}
