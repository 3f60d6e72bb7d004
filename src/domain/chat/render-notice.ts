import { splitSymbol } from '../market/instrument.js';
import type { Notice } from '../records/notice.js';
import type { Tca } from '../records/tca.js';
import type { Trade } from '../records/trade.js';
import type { Settings } from '../settings/settings.js';
import { isoTime, MINUTE_MS } from '../time.js';
import { clip, lines, money, oneLine, price, signed } from './format.js';
import { renderApproval, renderStarted, renderVerdict } from './render-batch.js';
import type { WaitingAlert } from './waiting-alert.js';
import { type Words, wordsIn } from './words.js';

const ALERT_LIMIT = 1500;
const TEXT_LIMIT = 20_000;

function renderFill(tca: Tca, { say, field, term }: Words): string {
  const { base, quote } = splitSymbol(tca.symbol);
  const purpose = { entry: say('Entry', '开仓'), exit: say('Exit', '平仓'), stop: say('Stop', '止损') }[tca.purpose];
  const title = (state: string): string => `${purpose}${state} #${tca.decisionId} · ${tca.symbol}`;
  if (tca.fillPrice === null) return title(say(' not filled', '未成交'));
  const share = Math.floor(100 * tca.filledShare);
  return lines(
    title(tca.filledShare < 1 ? say(` ${share}% filled`, `部分成交 ${share}%`) : say(' filled', '成交')),
    field('Order', '订单', `${term(tca.side)} ${tca.quantity} ${base}`),
    field('Price', '成交价', price(tca.fillPrice)),
    field('Fee', '手续费', `${money(tca.fee)} ${quote}`),
    field('Slippage', '滑点', `${tca.slippageBps.toFixed(1)} ${say('bps', '基点')}`),
  );
}

function renderClosed(trade: Trade, { field, term, exit }: Words): string {
  const { base, quote } = splitSymbol(trade.symbol);
  return lines(
    `${exit(trade.exitReason)} #${trade.id} · ${trade.symbol}`,
    field('Position', '持仓', `${term(trade.side)} ${trade.quantity} ${base}`),
    field('Entry', '开仓价', price(trade.entryPrice)),
    field('Exit', '平仓价', price(trade.exitPrice)),
    field('P&L after costs', '净盈亏', `${signed(trade.pnl)} ${quote} (${signed(trade.r)} R)`),
  );
}

function renderBody(notice: Notice, settings: Settings, words: Words): string {
  switch (notice.kind) {
    case 'started':
      return renderStarted(notice.briefing, notice.deadline, settings);
    case 'approval':
      return renderApproval(notice.plan, notice.deadline, settings);
    case 'verdict':
      return renderVerdict(notice.decision, settings);
    case 'fill':
      return renderFill(notice.tca, words);
    case 'closed':
      return renderClosed(notice.trade, words);
    case 'alert':
      return lines(
        `⚠ ${words.alert(notice.code)}${notice.symbol ? ` · ${notice.symbol}` : ''}`,
        oneLine(notice.message, ALERT_LIMIT),
      );
    case 'text':
      return clip(notice.text, TEXT_LIMIT);
  }
}

/** On a long list most symbols are passed over in every window, and a message for each would bury the debates. */
export function isMuted(notice: Notice, { chat }: Settings): boolean {
  if (notice.kind === 'verdict' && notice.decision.action.code === 'max_debates') return true;
  return chat.mute.some((kind) => kind === notice.kind);
}

/** Opens every message, so that paper is never taken for live and a bot's keyword filter has a word to match. */
export function messageLabel({ exchange, language }: Settings): string {
  return `[Tribunal ${wordsIn(language).term(exchange.mode)}]`;
}

/** Plain text with one fact a line, which reads the same on every service and fits a phone. */
export function renderNotice(notice: Notice, settings: Settings): string {
  return `${messageLabel(settings)} ${renderBody(notice, settings, wordsIn(settings.language))}`;
}

/** Several alerts as one text. A late one says when it was raised, and repeats of one are counted. */
export function renderAlerts(alerts: readonly WaitingAlert[], settings: Settings, now: number): string {
  const { say, field } = wordsIn(settings.language);
  const minute = (time: number): string => `${isoTime(time).slice(0, 16).replace('T', ' ')} UTC`;
  const timesByText = new Map<string, number[]>();
  for (const alert of alerts) {
    const text = renderNotice({ kind: 'alert', ...alert }, settings);
    timesByText.set(text, [...(timesByText.get(text) ?? []), alert.raisedAt]);
  }
  const texts = [...timesByText].map(([text, times]) => {
    const [first, last, count] = [Math.min(...times), Math.max(...times), times.length];
    if (count === 1 && now - first < MINUTE_MS) return text;
    const repeats = say(`, ${count} times until ${minute(last)}`, `，至 ${minute(last)} 共 ${count} 次`);
    return lines(text, field('Raised', '发生时间', `${minute(first)}${count > 1 ? repeats : ''}`));
  });
  return texts.join('\n\n');
}
