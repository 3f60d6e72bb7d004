import type { Briefing } from '../debate/briefing.js';
import type { Case } from '../debate/replies.js';
import { ANALYSTS } from '../debate/roles.js';
import { splitSymbol } from '../market/instrument.js';
import type { Regime } from '../market/snapshot.js';
import type { Decision } from '../records/decision.js';
import { type Action, type Plan, type Side, signOf } from '../risk/action.js';
import type { Settings } from '../settings/settings.js';
import { HOUR_MS } from '../time.js';
import { lines, money, oneLine, price, signed, zonedTime } from './format.js';
import { guestDeadline, membersWho } from './waits.js';
import { type Words, wordsIn } from './words.js';

const CLAIM_LIMIT = 240;
const REASON_LIMIT = 600;

function regimeLine({ name, adx, direction }: Regime, { say, field, term }: Words): string {
  const way = name === 'TRENDING' && direction !== 0 && (direction > 0 ? say(' up', '向上') : say(' down', '向下'));
  return field('Regime', '市场状态', `${term(name)}${way || ''}${adx === null ? '' : ` (ADX ${adx.toFixed(1)})`}`);
}

export function positionLines(
  symbol: string,
  position: { side: Side; quantity: string; entryPrice: number | string; stop: number | string },
  mark: number,
  { field, term }: Words,
): string {
  const { base, quote } = splitSymbol(symbol);
  const entry = Number(position.entryPrice);
  const gain = signOf(position.side) * (mark - entry);
  const floating = `${signed(gain * Number(position.quantity))} ${quote} (${signed((100 * gain) / entry)}%)`;
  return lines(
    field('Position', '持仓', `${term(position.side)} ${position.quantity} ${base}`),
    field('Entry', '开仓价', price(entry)),
    field('Current price', '现价', price(mark)),
    field('Stop', '止损', price(position.stop)),
    field('Floating P&L before costs', '浮动盈亏（未扣费用）', floating),
  );
}

export function answerFormat(id: string, { say }: Words): string {
  return say(`#${id} BUY|SELL|HOLD 0-100 your reasons`, `#${id} 买入|卖出|观望 0-100 理由`);
}

export function renderStarted(briefing: Briefing, deadline: number, settings: Settings): string {
  const words = wordsIn(settings.language);
  const { say, field, term } = words;
  const { id, symbol, position, question } = briefing;
  const guests = guestDeadline(settings, briefing) === null ? [] : membersWho(settings, 'report');
  return lines(
    `${say('Debate', '辩论开始')} #${id} · ${symbol}`,
    regimeLine(briefing.snapshot.regime, words),
    position
      ? positionLines(symbol, position, briefing.price, words)
      : lines(field('Current price', '现价', price(briefing.price)), field('Position', '持仓', say('none', '无'))),
    question && field('Question', '问题', oneLine(question, REASON_LIMIT)),
    '',
    say('Asked of the analysts', '分析任务'),
    ...ANALYSTS.map((role) => `• ${term(role)}`),
    ...guests.map(({ name, ask }) => `• ${field(name, name, ask ?? say('your own view', '你的独立判断'))}`),
    '',
    field('Deadline', '截止时间', zonedTime(deadline, settings)),
    guests.length > 0 && lines(say('Answer with:', '回复格式：'), answerFormat(id, words)),
  );
}

function orderLines(symbol: string, action: Action, { say, field }: Words): string {
  const { base, quote } = splitSymbol(symbol);
  const { quantity, proposal, stop } = action;
  const worth = quantity && action.price ? ` (${money(Number(quantity) * Number(action.price))} ${quote})` : '';
  const trailing = proposal?.trails ? say(' (no take-profit: the stop trails)', '（不止盈，移动止损）') : '';
  return lines(
    field('Size', '数量', quantity ? `${quantity} ${base}${worth}` : say('none', '无')),
    action.price && field('Price', '价格', price(action.price)),
    action.kind === 'enter' && stop ? field('Stop', '止损', price(stop)) : null,
    action.kind === 'enter' && proposal?.target ? field('Target', '目标价', price(proposal.target) + trailing) : null,
  );
}

function actionName({ kind, side }: Action, { say, term }: Words): string {
  if (kind === 'hold') return say('no trade', '不交易');
  const what = side ? term(side) : say('position', '持仓');
  return kind === 'enter' ? say(`open a ${what}`, `开${what}仓位`) : say(`close the ${what}`, `平掉${what}`);
}

export function renderApproval({ id, symbol, action, intent }: Plan, deadline: number, settings: Settings): string {
  const words = wordsIn(settings.language);
  const { say, field } = words;
  const approvers = membersWho(settings, 'approve').map(({ name }) => name);
  return lines(
    `${say('Approval needed', '等待审批')} #${id} · ${symbol}`,
    field('Plan', '计划', actionName(action, words)),
    orderLines(symbol, action, words),
    intent && field('Confidence', '置信度', intent.confidence),
    intent && field('Reason', '理由', oneLine(intent.reason, REASON_LIMIT)),
    '',
    field('Approvers', '审批人', approvers.join(', ')),
    field('Deadline', '截止时间', zonedTime(deadline, settings)),
    say('Answer in Feishu with one of:', '请在飞书回复其一：'),
    say(`approve #${id}\nrefuse #${id}`, `批准 #${id}\n拒绝 #${id}`),
    say('Silence means no.', '逾期未回复视为拒绝。'),
  );
}

function caseLines(title: string, side: Case, { say }: Words): string {
  return lines(
    '',
    `${title} · ${side.confidence} · ${side.speaker}`,
    ...side.arguments.map(
      ({ claim, verified }) =>
        `${verified ? '✓' : say('✗ (unverified)', '✗（未核实）')} ${oneLine(claim, CLAIM_LIMIT)}`,
    ),
  );
}

export function renderVerdict(decision: Decision, settings: Settings): string {
  const words = wordsIn(settings.language);
  const { say, field, term } = words;
  const { id, symbol, briefing, verdict, action, bull, bear, guests, status } = decision;
  const title = {
    decided: say('Verdict', '裁决'),
    skipped: say('Skipped', '已跳过'),
    failed: say('Failed', '运行失败'),
  };
  const head = lines(`${title[status]} #${id} · ${symbol}`, briefing && regimeLine(briefing.snapshot.regime, words));
  const problem = decision.error && field('Error', '错误', oneLine(decision.error, REASON_LIMIT));
  const outcome = field('Rule', '规则', `${oneLine(action.message, REASON_LIMIT)} (${action.code})`);
  if (!verdict) return lines(head, field('Decision', '决定', actionName(action, words)), problem ?? outcome);
  return lines(
    head,
    field('Signal', '信号', term(verdict.signal)),
    field('Confidence', '置信度', verdict.confidence),
    // A run that failed after its verdict may have sent the order, so it must not read "no trade".
    problem ?? lines(field('Decision', '决定', actionName(action, words)), orderLines(symbol, action, words)),
    !action.price && briefing && field('Price', '价格', price(briefing.price)),
    !problem && outcome,
    bull && caseLines(say('Bull case', '多方观点'), bull, words),
    bear && caseLines(say('Bear case', '空方观点'), bear, words),
    guests.length > 0 && `\n${say('Guests', '嘉宾意见')}`,
    ...guests.map(({ speaker, recommendation, confidence }) => `• ${speaker} · ${term(recommendation)} ${confidence}`),
    '',
    field(`Reason (${verdict.speaker})`, `理由（${verdict.speaker}）`, oneLine(verdict.reason, REASON_LIMIT)),
    field('Risk level', '风险等级', term(verdict.risk_level)),
    field('Next review', '下次复查', zonedTime(decision.asOf + verdict.next_review_hours * HOUR_MS, settings)),
  );
}
