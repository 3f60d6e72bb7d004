import type { Decision } from '../../domain/records/decision.js';
import { isoTime } from '../../domain/time.js';
import type { Core } from '../../steps/context.js';

/** A decision as `--json` prints it: flat, with ISO times. */
export function decisionJson(decision: Decision, { accountKey }: Pick<Core, 'accountKey'>): object {
  const { id, symbol, asOf, status, briefing, analysts, ...rest } = decision;
  const snapshot = briefing?.snapshot;
  const knownAt: Partial<Record<string, number>> = snapshot?.knownAt ?? {};
  const position = briefing?.position;
  return {
    id,
    symbol,
    asOf: isoTime(asOf),
    status,
    account: accountKey,
    question: briefing?.question ?? null,
    price: briefing?.price ?? null,
    timeframe: snapshot?.timeframe ?? null,
    regime: snapshot?.regime ?? null,
    facts: snapshot?.facts ?? {},
    knownAt: Object.fromEntries(
      Object.keys(snapshot?.facts ?? {}).map((name) => [name, isoTime(knownAt[name] ?? snapshot?.closeTime ?? asOf)]),
    ),
    headlines: snapshot?.headlines.map((headline) => ({ ...headline, time: isoTime(headline.time) })) ?? [],
    missingFeeds: snapshot?.missing ?? {},
    position: position ? { ...position, openedAt: isoTime(position.openedAt) } : null,
    lessons: briefing?.lessons ?? [],
    analysts: analysts ?? {},
    ...rest,
  };
}
