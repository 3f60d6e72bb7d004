import type { Decision } from '../../domain/records/decision.js';
import type { Notice } from '../../domain/records/notice.js';
import { isoTime } from '../../domain/time.js';
import type { Notifier } from '../../ports/notifier.js';
import { figure } from '../decide/verdict-text.js';
import { plain, printProgress } from '../output.js';

export function logLine(line: string): void {
  printProgress(`${isoTime(Date.now()).slice(0, 19)}Z  ${plain(line)}`);
}

function decisionLine({ id, symbol, trigger, verdict, action, analysts }: Decision): string {
  const said = verdict ? `${verdict.signal} ${verdict.confidence} (${verdict.speaker})` : 'no debate';
  const { kind, side, quantity, price, stop, message } = action;
  const order =
    quantity && price ? ` ${side} ${quantity} at ${figure(price)}${stop ? `, stop ${figure(stop)}` : ''}` : '';
  const failed = Object.entries(analysts ?? {}).map(([role, analysis]) =>
    'absent' in analysis && analysis.failed ? ` The ${role} analyst failed: ${analysis.absent}` : '',
  );
  return `#${id} ${symbol} ${trigger}: ${said}, ${kind}${order}. ${message}${failed.join('')}`;
}

function noticeLine(notice: Notice): string | null {
  if (notice.kind === 'alert') return `ALERT ${notice.code}: ${notice.message}`;
  if (notice.kind === 'verdict') return decisionLine(notice.decision);
  if (notice.kind === 'approval') return `#${notice.plan.id} ${notice.plan.symbol} waits for approval in the chat.`;
  if (notice.kind !== 'closed') return null;
  const { id, symbol, exitReason, exitPrice, pnl } = notice.trade;
  return `#${id} ${symbol} closed at ${figure(exitPrice)} (${exitReason}), profit ${Number(pnl).toFixed(2)}.`;
}

/** Also prints what an operator should see, one line each. */
export function logged(notifier: Notifier): Notifier {
  return {
    ...notifier,
    notify(notice) {
      const line = noticeLine(notice);
      if (line) logLine(line);
      notifier.notify(notice);
    },
  };
}
