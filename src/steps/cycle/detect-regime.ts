import type { Account, Position } from '../../domain/account/account.js';
import { guestDeadline } from '../../domain/chat/waits.js';
import type { Briefing } from '../../domain/debate/briefing.js';
import { ANALYSTS } from '../../domain/debate/roles.js';
import { messageOf } from '../../domain/errors.js';
import { midPrice } from '../../domain/market/instrument.js';
import type { Snapshot } from '../../domain/market/snapshot.js';
import { profitPct, takeSnapshot } from '../../domain/market/take-snapshot.js';
import { type Action, hold } from '../../domain/risk/action.js';
import { HOUR_MS, isoTime, MINUTE_MS } from '../../domain/time.js';
import { notAmongBest } from '../../domain/triggers/line-up.js';
import { readLineUp } from '../basket/line-up-window.js';
import { readBasket } from '../basket/read-basket.js';
import { alertOnceADay } from '../chat/alert-once-a-day.js';
import type { With } from '../context.js';
import { matchingLessons } from '../reflection/matching-lessons.js';
import { reflect } from '../reflection/reflect.js';
import { readAccount } from '../trading/account-item.js';
import { need, type Opening } from './parts.js';
import { idEvent, perform, type Step, type Task } from './wrapper.js';

type Needs = With<'market' | 'feeds'>;

function describePosition({
  side,
  quantity,
  entryPrice,
  stop,
  target,
  openedAt,
  reason,
}: Position): Briefing['position'] {
  return { side, quantity, entryPrice: Number(entryPrice), stop: Number(stop), target, openedAt, reason };
}

function otherPositions({ positions }: Account, debated: string): Briefing['otherPositions'] {
  return Object.values(positions)
    .filter(({ symbol }) => symbol !== debated)
    .map((position) => ({ symbol: position.symbol, side: position.side, pnlPct: profitPct(position, position.mark) }));
}

/** Why nobody is heard, so that the run costs nothing. */
function skipReason({ stale, closeTime, regime }: Snapshot, { asOf, trigger }: Opening): Action | null {
  if (stale) {
    const message = `The newest candle closed at ${isoTime(closeTime)}, too long ago to decide on.`;
    return hold({ code: 'stale_data', message, numbers: { age_hours: Math.round((asOf - closeTime) / HOUR_MS) } });
  }
  if (regime.name !== 'UNCLEAR' || trigger.kind !== 'schedule') return null;
  const message = `The regime is unclear: ${regime.reason}.`;
  return hold({ code: 'unclear_regime', message, numbers: regime.adx === null ? {} : { adx: regime.adx } });
}

async function passedOver(
  { settings, store }: Needs,
  { facts }: Snapshot,
  { symbol, trigger }: Opening,
): Promise<Action | null> {
  if (trigger.kind !== 'schedule' || settings.symbols.length <= settings.schedule.maxDebates) return null;
  const isPassedOver = (await readLineUp(store))?.passedOver.includes(symbol);
  return isPassedOver ? hold(notAmongBest(facts.basket_rank, settings.schedule)) : null;
}

/** The decision that is being made, perhaps an exit, goes on without the scores. */
function reportScoring(context: Needs, symbol: string, error: unknown): Promise<void> {
  const message = `Decisions go on, but the scoreboard and the lessons are not kept up: ${messageOf(error)}`;
  return alertOnceADay(context, { kind: 'alert', code: 'scoring_failed', symbol, message });
}

export const surveyStep: Step<Needs, 'survey'> = {
  needs: ['opening'],
  saves: 'survey',
  async run(context, run) {
    const { settings, market, store } = context;
    const opening = need(run, 'opening');
    const { id, symbol, asOf } = opening;
    // First and alone, so that an unknown symbol is reported as that, before any feed is asked.
    const instrument = await market.instrument(symbol);
    const [reading, quote, feeds, account, basket] = await Promise.all([
      market.reading(symbol),
      market.quote(symbol),
      context.feeds.read(symbol, asOf),
      readAccount(store),
      readBasket(context),
      reflect(context, symbol).catch((error) => reportScoring(context, symbol, error)),
    ]);
    const price = midPrice(quote);
    const snapshot = takeSnapshot(
      { symbol, asOf, price, timeframe: market.timeframe, reading, feeds, account, basket },
      settings,
    );
    const position = account.positions[symbol];
    const skip = skipReason(snapshot, opening) ?? (position ? null : await passedOver(context, snapshot, opening));
    const lessons = skip
      ? []
      : await matchingLessons(context, symbol, snapshot.regime.name).catch((error) =>
          reportScoring(context, symbol, error),
        );
    const briefing: Briefing = {
      id,
      symbol,
      asOf,
      price,
      snapshot,
      question: opening.trigger.question ?? null,
      position: position ? describePosition(position) : null,
      otherPositions: skip ? [] : otherPositions(account, symbol),
      lessons: lessons ?? [],
    };
    return { briefing, instrument, skip };
  },
};

export const detectRegimeTask: Task<Needs> = async (context, event) => {
  const { settings, notifier } = context;
  const { briefing, skip } = await perform(context, idEvent.parse(event).id, surveyStep, (survey) => {
    if (survey.skip) return;
    const expiry = survey.briefing.asOf + settings.execution.verdictLifeMinutes * MINUTE_MS;
    notifier.notify({
      kind: 'started',
      briefing: survey.briefing,
      deadline: guestDeadline(settings, survey.briefing) ?? expiry,
    });
  });
  const { enabled, revision } = settings.debate;
  return {
    hear: skip === null,
    guests: guestDeadline(settings, briefing) !== null,
    debate: enabled,
    revisers: revision ? [...ANALYSTS] : [],
  };
};
