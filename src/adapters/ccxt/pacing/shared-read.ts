import { setImmediate, setTimeout } from 'node:timers/promises';
import { asCaller, type Caller, currentCaller, PRIORITIES } from './caller.js';

interface Ask {
  symbol: string;
}

/** The one ask that stands for all, when they are about the same symbol. A narrow request then serves. */
export function soleOf<A extends Ask>(asks: A[]): A | undefined {
  return asks.every(({ symbol }) => symbol === asks[0]?.symbol) ? asks[0] : undefined;
}

/**
 * One request answers all who ask at about the same time. Nothing is cached: a caller joins only a read that has not
 * begun. While several symbols are asking, reads begin `spacingMs` apart, so that their number does not grow with the
 * symbols'. A symbol that asks alone never waits.
 */
export function sharedRead<A extends Ask, T>(
  spacingMs: number,
  read: (asks: A[]) => Promise<T>,
): (ask: A) => Promise<T> {
  let next: { asks: A[]; callers: Caller[]; answer: Promise<T> } | undefined;
  let last = { asks: [] as A[], at: 0 };

  async function gather(asks: A[], callers: Caller[]): Promise<T> {
    const waitMs = soleOf([...last.asks, ...asks]) ? 0 : last.at + spacingMs - performance.now();
    await (waitMs > 0 ? setTimeout(waitMs) : setImmediate());
    next = undefined;
    last = { asks, at: performance.now() };
    const priority = PRIORITIES.find((rank) => callers.some((caller) => caller.priority === rank)) ?? 'ordinary';
    return asCaller({ clock: currentCaller().clock, priority }, () => read(asks));
  }

  return (ask) => {
    if (next) {
      next.asks.push(ask);
      next.callers.push(currentCaller());
    } else {
      const [asks, callers] = [[ask], [currentCaller()]];
      next = { asks, callers, answer: gather(asks, callers) };
    }
    return next.answer;
  };
}
