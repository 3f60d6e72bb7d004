import type { Account } from '../account/account.js';
import { healthOf } from '../account/health.js';
import { drawdownPct, equityOf } from '../account/ledger.js';
import { passTime } from '../account/protections.js';
import { dec } from '../decimal.js';
import { splitSymbol } from '../market/instrument.js';
import type { Prediction } from '../records/prediction.js';
import type { Trade } from '../records/trade.js';
import type { Settings } from '../settings/settings.js';
import { nextWindow } from '../triggers/schedule.js';
import { lines, money, oneLine, signed, zonedTime } from './format.js';
import { positionLines } from './render-batch.js';
import { wordsIn } from './words.js';

const MAX_TRADES_LISTED = 20;

function quoteOf({ symbols: [symbol = ''] }: Settings): string {
  return splitSymbol(symbol).quote;
}

export function renderAccount(stored: Account, settings: Settings, now: number): string {
  const account = passTime(stored, settings, now);
  const words = wordsIn(settings.language);
  const { say, field } = words;
  const quote = quoteOf(settings);
  const { locks, unresolved, unprotected } = healthOf(account, now);
  const equity = equityOf(account, settings);
  const positions = Object.values(account.positions);
  const next = nextWindow(settings.schedule, now);
  const entries = account.paused
    ? say('paused', '已暂停')
    : locks.length > 0
      ? say('locked', '已锁定')
      : say('allowed', '正常');
  return lines(
    field('Equity', '权益', `${money(equity.toFixed())} ${quote}`),
    field('Total P&L', '累计盈亏', `${signed(equity.minus(settings.capital).toFixed())} ${quote}`),
    field('Drawdown', '回撤', `${drawdownPct(account, settings).toFixed(1)}%`),
    field('Entries', '开仓', entries),
    ...locks.map(({ message }) => `⚠ ${oneLine(message, 300)}`),
    ...unresolved.map((symbol) => `⚠ ${words.alert('unresolved_order')} · ${symbol}`),
    ...unprotected.map((symbol) => `⚠ ${say('No stop is resting', '止损单未挂出')} · ${symbol}`),
    next !== undefined && field('Next window', '下次决策', zonedTime(next, settings)),
    positions.length === 0 && field('Position', '持仓', say('none', '无')),
    ...positions.flatMap((position) => [
      `\n${position.symbol} #${position.id}`,
      positionLines(position.symbol, position, position.mark, words),
      field('Priced at', '报价时间', zonedTime(position.markedAt, settings)),
    ]),
  );
}

/** One day's decisions and closed trades. */
export function renderDay(date: string, predictions: Prediction[], trades: Trade[], settings: Settings): string {
  const { say, field, term, exit } = wordsIn(settings.language);
  const quote = quoteOf(settings);
  const tally = new Map<string, number>();
  for (const { status, signal } of predictions) {
    const name =
      status === 'failed'
        ? say('failed', '失败')
        : status === 'skipped' || !signal
          ? say('skipped', '跳过')
          : term(signal);
    tally.set(name, (tally.get(name) ?? 0) + 1);
  }
  const counts = [...tally].map(([name, count]) => `${name} ${count}`).join(', ');
  const pnl = trades.reduce((sum, trade) => sum.plus(trade.pnl), dec(0));
  const spend = predictions.reduce((sum, { costUsd }) => sum.plus(costUsd), dec(0));
  const unlisted = trades.length - MAX_TRADES_LISTED;
  return lines(
    `${say('Daily digest', '每日摘要')} ${date}`,
    field('Decisions', '决策', counts ? `${predictions.length} (${counts})` : 0),
    field('Model spend', '模型费用', `$${spend.toFixed(spend.lt(1) && spend.gt(0) ? 4 : 2)}`),
    field('Trades closed', '已平仓', trades.length > 0 ? `${trades.length}, ${signed(pnl.toFixed())} ${quote}` : 0),
    ...trades
      .slice(0, MAX_TRADES_LISTED)
      .map((trade) => `• ${trade.symbol} ${signed(trade.pnl)} · ${exit(trade.exitReason)}`),
    unlisted > 0 && say(`• and ${unlisted} more`, `• 另有 ${unlisted} 笔`),
  );
}
