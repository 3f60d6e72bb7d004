import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { type Case, isReport } from '../../domain/debate/replies.js';
import { SIGNALS, type Signal } from '../../domain/debate/roles.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import type { Decision } from '../../domain/records/decision.js';
import { openRiskCapPct } from '../../domain/risk/budget.js';
import type { Settings } from '../../domain/settings/settings.js';
import { HOUR_MS, isoTime } from '../../domain/time.js';
import type { Core } from '../../steps/context.js';
import { paint, plain } from '../output.js';
import { VERDICT_WORDS, type VerdictWords } from './verdict-words.js';

const LABEL_WIDTH = 13;
const SIGNAL_COLOURS = { BUY: 'green', SELL: 'red', HOLD: 'yellow' } as const;

const figures = new Intl.NumberFormat('en-US', {
  maximumSignificantDigits: 8,
  maximumFractionDigits: 2,
  roundingPriority: 'lessPrecision',
} as Intl.NumberFormatOptions);
const smallFigures = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 5 });

export function figure(value: number | string): string {
  return (Math.abs(Number(value)) < 100 ? smallFigures : figures).format(Number(value));
}

export function minute(time: number): string {
  return `${isoTime(time).slice(0, 16).replace('T', ' ')} UTC`;
}

function signal(name: Signal, width = 0): string {
  return paint(SIGNAL_COLOURS[name], name.padEnd(width));
}

/** A label, then text that wraps in its own column. */
function row(label: string, text: string, mark = ''): string {
  const indent = LABEL_WIDTH + stringWidth(mark);
  const width = Math.max(40, Math.min(process.stdout.columns || 100, 110));
  const body = wrapAnsi(text, width - indent, { hard: true }).replaceAll('\n', `\n${' '.repeat(indent)}`);
  return `${paint('bold', label)}${' '.repeat(Math.max(1, LABEL_WIDTH - stringWidth(label)))}${mark}${body}`;
}

function marketRows({ briefing }: Decision, words: VerdictWords): string[] {
  if (!briefing) return [];
  const { regime, missing, timeframe } = briefing.snapshot;
  const { position, question } = briefing;
  const direction = regime.name === 'TRENDING' ? ` ${words.directions[regime.direction]}` : '';
  const rows = [row(words.regime, `${regime.name}${direction} (${timeframe}): ${regime.reason}`)];
  if (position) {
    const levels = `${figure(position.entryPrice)}, ${words.stop.toLowerCase()} ${figure(position.stop)}`;
    rows.push(row(words.position, `${words.sides[position.side]} ${position.quantity} @ ${levels}`));
  }
  if (question) rows.push(row(words.question, plain(question)));
  if (Object.keys(missing).length > 0) rows.push(row(words.missing, plain(Object.keys(missing).join(', '))));
  return rows;
}

function voteRows({ analysts, consensus, guests }: Decision, words: VerdictWords): string[] {
  if (!analysts || !consensus) return [];
  const voters = [...Object.entries(analysts), ...guests.map((guest) => ['guest', guest] as const)];
  return [
    row(words.votes, SIGNALS.map((name) => `${signal(name)} ${consensus.votes[name]}`).join('  ')),
    ...voters.map(([role, analysis]) =>
      isReport(analysis)
        ? row(
            '',
            paint('dim', plain(analysis.speaker)),
            `${role.padEnd(12)}${signal(analysis.recommendation, 5)}${String(analysis.confidence).padStart(3)}  `,
          )
        : row('', paint('dim', `${words.absent}: ${plain(analysis.absent)}`), role.padEnd(12)),
    ),
  ];
}

function caseRows(label: string, side: Case | null, words: VerdictWords): string[] {
  if (!side) return [];
  const stated = side.confidence === side.statedConfidence ? '' : ` (${words.stated} ${side.statedConfidence})`;
  return [
    row(label, `${words.confidence} ${side.confidence}${stated}  ${paint('dim', plain(side.speaker))}`),
    ...side.arguments.map(({ claim, evidence, verified }) => {
      if (verified) return row('', plain(claim), paint('green', '✓ '));
      const wrong = evidence
        .filter(({ matches }) => !matches)
        .map(({ fact, value, actual }) => words.cited(plain(fact), value, actual));
      return row(
        '',
        `${plain(claim)} ${paint('red', `[${[words.unverified, ...wrong].join('; ')}]`)}`,
        paint('red', '✗ '),
      );
    }),
  ];
}

function orderRows({ action, symbol }: Decision, words: VerdictWords): string[] {
  const { kind, side, quantity, price, stop, code, message, numbers, proposal } = action;
  const title = paint('bold', side ? `${words.kinds[kind]} ${words.sides[side]}` : words.kinds[kind]);
  const rows = [row(words.action, `${title}. ${plain(message)} ${paint('dim', `[${code}]`)}`)];
  if (quantity === null || price === null) return rows;
  const { base, quote } = splitSymbol(symbol);
  rows.push(
    row(words.size, `${quantity} ${base} @ ${figure(price)} = ${figure(Number(quantity) * Number(price))} ${quote}`),
  );
  const away = (level: number): string =>
    `${figure(level)} (${level > Number(price) ? '+' : ''}${(100 * (level / Number(price) - 1)).toFixed(1)}%)`;
  if (stop !== null) rows.push(row(words.stop, `${away(Number(stop))}${proposal?.trails ? `, ${words.trails}` : ''}`));
  if (proposal?.target) {
    const note = proposal.trails ? words.notTaken : `${words.rewardRisk} ${numbers.reward_risk?.toFixed(2)}`;
    rows.push(row(words.target, `${away(proposal.target)}, ${note}`));
  }
  return rows;
}

/** An entry's figure counts the entry. Any other is the snapshot's. */
function openRiskRows({ action, briefing }: Decision, words: VerdictWords, { risk }: Settings): string[] {
  const pct = action.numbers.open_risk_pct ?? briefing?.snapshot.facts.open_risk_pct;
  if (pct === undefined) return [];
  const text = words.atStops(pct.toFixed(2), action.numbers.max_open_risk_pct ?? openRiskCapPct(risk));
  return [row(words.openRisk, action.kind === 'exit' ? text + words.beforeExit : text)];
}

function rulingRows(decision: Decision, words: VerdictWords, settings: Settings): string[] {
  const { verdict, action, usage, asOf, symbol } = decision;
  const rows = orderRows(decision, words);
  if (!verdict) return rows;
  const { at_risk: atRisk, equity } = action.numbers;
  const stake =
    action.kind === 'enter' && atRisk && equity
      ? `: ${words.atRisk(`${figure(atRisk)} ${splitSymbol(symbol).quote}`, ((100 * atRisk) / equity).toFixed(2))}`
      : '';
  const hours = verdict.next_review_hours;
  const spent = `$${Number(usage.costUsd).toFixed(4)}, ${words.calls(usage.calls, figure(usage.inputTokens + usage.outputTokens))}`;
  return [
    row(
      words.verdict,
      `${signal(verdict.signal)}, ${words.confidence} ${verdict.confidence}  ${paint('dim', plain(verdict.speaker))}`,
    ),
    row('', plain(verdict.reason)),
    ...rows,
    row(words.risk, `${verdict.risk_level}${stake}`),
    ...openRiskRows(decision, words, settings),
    row(words.review, `${words.inHours(hours)}, ${minute(asOf + hours * HOUR_MS)}`),
    ...(usage.calls > 0 ? [row(words.cost, spent)] : []),
  ];
}

/** A decision for the terminal. */
export function verdictText(
  decision: Decision,
  { settings, accountKey }: Pick<Core, 'settings' | 'accountKey'>,
): string {
  const words = VERDICT_WORDS[settings.language];
  const { id, symbol, asOf, briefing, bull, bear, summary } = decision;
  const mode = accountKey.includes('#replay') ? 'replay' : settings.exchange.mode;
  const title = `#${id}  ${symbol}${briefing ? ` ${figure(briefing.price)}` : ''}  ${minute(asOf)}  ${mode}`;
  const sections = [
    [`\n${paint(['bold', 'cyan'], title)}`, ...marketRows(decision, words)],
    voteRows(decision, words),
    caseRows(words.bull, bull, words),
    caseRows(words.bear, bear, words),
    summary ? [row(words.summary, summary.text)] : [],
    rulingRows(decision, words, settings),
  ];
  return sections
    .filter((rows) => rows.length > 0)
    .map((rows) => rows.join('\n'))
    .join('\n\n');
}
