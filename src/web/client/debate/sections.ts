import type { Decision } from '../../../domain/records/decision.js';
import type { Trade } from '../../../domain/records/trade.js';
import type { Debate, Row } from '../../page-data.js';
import { type Child, el } from '../dom.js';
import { dateTime, price, words } from '../format.js';
import { OUTCOMES } from '../labels.js';
import type { Model } from '../model.js';
import { badge, card, gain, note, pairs, prose, regimeLabel, signalBadge } from '../widgets.js';
import { casesCard } from './cases.js';
import { evidenceCard } from './evidence.js';
import { judgeCard } from './judge.js';
import { promptsCard } from './prompts.js';
import { sizingCard } from './sizing.js';
import { votesCard } from './votes.js';

interface Aftermath {
  row: Row | undefined;
  trade: Trade | undefined;
  running: boolean;
}

function headline({ decision: { verdict, status }, heard }: Debate, running: boolean): Child {
  if (status === 'failed') return badge('FAILED', 'bad');
  if (verdict) return [signalBadge(verdict.signal), el('strong', '', `Confidence ${verdict.confidence}`)];
  if (heard) return running ? badge('IN PROGRESS', 'accent') : badge('NEVER FINISHED', 'warn');
  return [badge('SKIPPED'), el('span', 'muted', 'Nobody was heard, and the run cost nothing.')];
}

function summary(debate: Debate, running: boolean): HTMLElement {
  const { asOf, trigger, briefing, verdict, error } = debate.decision;
  const regime = briefing?.snapshot.regime;
  const position = briefing?.position;
  return el(
    'section',
    'card summary',
    el('p', 'headline', headline(debate, running)),
    error !== null && el('p', 'notice bad prose', error),
    verdict && prose(verdict.reason),
    pairs([
      ['Time', dateTime(asOf)],
      ['Trigger', words(trigger)],
      ['Price', briefing && price(briefing.price)],
      ['Regime', regime && [regimeLabel(regime.name), el('small', 'muted', regime.reason)]],
      ['Position', position && `${words(position.side)} from ${price(position.entryPrice)}`],
    ]),
    briefing?.question && [el('h3', '', 'Question'), prose(briefing.question)],
  );
}

function outcomeCard(model: Model, { action }: Decision, { row, trade }: Aftermath): Child {
  if (!row) return null;
  const { overview } = model;
  const { actual_outcome: outcome, r } = model.settled(row);
  const { tone, meaning } = OUTCOMES[outcome];
  return card(
    'What came of it',
    badge(words(outcome), tone),
    pairs([
      [`${overview.scoreboard.horizonHours} hours later`, row.move_pct !== null && gain(row.move_pct, '%')],
      ['Closed', trade && dateTime(trade.exitTime)],
      ['Exit', trade && [price(trade.exitPrice), el('small', 'muted', words(trade.exitReason))]],
      ['Profit', trade && gain(trade.pnl, ` ${overview.currency}`)],
      [trade ? 'Of the risk' : 'Had it been taken', r !== null && gain(r, 'R')],
    ]),
    note(outcome === 'pending' && action.kind === 'enter' ? 'It is scored when the trade closes.' : meaning),
  );
}

/** A debate from its verdict down to its prompts. While it runs, what has not been said yet is left out. */
export function debateSections(model: Model, debate: Debate, aftermath: Aftermath): Child {
  const { decision, heard } = debate;
  const { meanings, currency } = model.overview;
  return [
    summary(debate, aftermath.running),
    votesCard(debate),
    casesCard(decision, meanings),
    judgeCard(decision),
    (!heard || heard.includes('action')) && sizingCard(decision.action, currency),
    outcomeCard(model, decision, aftermath),
    evidenceCard(decision, meanings),
    promptsCard(decision, model.source),
  ];
}
