import type { Briefing, Debate, Hearing } from '../../domain/debate/briefing.js';
import { type Analyses, type Analysis, type Case, isReport } from '../../domain/debate/replies.js';
import type { Analyst } from '../../domain/debate/roles.js';
import type { Passage } from '../../ports/knowledge.js';
import { type Quoter, ROOM } from './quoting.js';
import { figure, hoursAgo } from './situation.js';

const MAX_GUESTS = 20;

function reportLine(name: string, analysis: Analysis, { quote }: Quoter, bytes: number): string {
  // The reason for a failure names hosts and limits, which are no business of a model's.
  if (!isReport(analysis)) return `- ${name}: absent`;
  const stop = analysis.metadata.stop_loss_level;
  const level = typeof stop === 'number' ? `, stop ${figure(stop)}` : '';
  return `- ${name}: ${analysis.recommendation} ${analysis.confidence}${level} ${quote(analysis.reasoning, bytes)}`;
}

export function reportLines(roles: readonly Analyst[], analyses: Analyses, quoter: Quoter, bytes: number): string {
  return roles.map((role) => reportLine(role, analyses[role], quoter, bytes)).join('\n');
}

export function guestLines({ guests }: Hearing, quoter: Quoter): string {
  const heard = guests.slice(0, MAX_GUESTS);
  const bytes = Math.min(ROOM.reportForJudge, ROOM.guests / heard.length);
  return heard.map((guest) => reportLine(quoter.quote(guest.speaker, 60), guest, quoter, bytes)).join('\n');
}

export function consensusText({ consensus: { votes, confidence } }: Hearing): string {
  return `BUY ${votes.BUY}, SELL ${votes.SELL}, HOLD ${votes.HOLD}; mean confidence ${confidence}`;
}

function argumentLine({ claim, evidence, verified }: Case['arguments'][number], { quote }: Quoter): string {
  const shown = verified ? evidence : evidence.filter(({ matches }) => !matches);
  const citations = shown.slice(0, 3).map(({ fact, value, actual }) => {
    if (verified) return `${fact}=${value}`;
    return actual === null ? `${quote(fact, 60)} is no known fact` : `cites ${fact}=${value}, really ${figure(actual)}`;
  });
  return `- ${verified ? 'verified' : 'UNVERIFIED'} (${citations.join('; ') || 'cites nothing'}) ${quote(claim, ROOM.claim)}`;
}

export function debateText({ bull, bear, summary }: Debate, quoter: Quoter): string {
  const lines = (side: Case): string[] => side.arguments.map((argument) => argumentLine(argument, quoter));
  return [summary.text, 'Bull:', ...lines(bull), 'Bear:', ...lines(bear)].join('\n');
}

export function lessonLines({ lessons }: Briefing, { quote, firstLines }: Quoter): string {
  return firstLines(
    lessons.map(({ text }) => `- ${quote(text, ROOM.lesson)}`),
    ROOM.lessons,
  );
}

/** A masked prompt leaves the outlets out, since many are named after a coin. */
export function headlineLines(briefing: Briefing, { quote, firstLines }: Quoter, masked: boolean): string {
  const lines = briefing.snapshot.headlines.map(
    ({ time, title, source }) =>
      `- ${hoursAgo(time, briefing)} ${quote(masked ? title : `${title} (${source})`, ROOM.headline)}`,
  );
  return firstLines(lines, ROOM.headlines);
}

export function passageLines(passages: readonly Passage[], { quote }: Quoter): string {
  return passages.map(({ text }) => `- ${quote(text, ROOM.passage)}`).join('\n');
}
