import { wrongAccount } from '../../domain/account/protections.js';
import { CHANNEL_TITLES, CHANNELS } from '../../domain/chat/channels.js';
import { money, price, signed } from '../../domain/chat/format.js';
import { waitingText } from '../../domain/chat/waiting-alert.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import { delistedMessage } from '../../domain/orders/failed-query.js';
import { venueName } from '../../domain/triggers/harmful-change.js';
import type { Status } from '../../steps/trading/status.js';
import { scoreboardText } from '../dashboard/scoreboard-text.js';
import { paint, plain } from '../output.js';
import { tableLines } from '../table.js';

const ALERTS_SHOWN = 5;

function minute(iso: string): string {
  return iso.slice(0, 16).replace('T', ' ');
}

function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ['', paint('bold', title), ...lines.map((line) => `  ${line}`)];
}

function quoteOf({ symbols }: Status): string {
  return splitSymbol(symbols[0] ?? '').quote;
}

/** With another currency in the settings, `capital` cannot be added to the ledger's profit. */
function isInOtherCurrency(status: Status): boolean {
  return status.currency !== null && status.currency !== quoteOf(status);
}

function riskText({ openRisk, openRiskPct, maxOpenRiskPct, positions, maxPositions }: Status): string {
  const cap = maxOpenRiskPct === null ? 'no cap' : `cap ${maxOpenRiskPct}%`;
  const places = maxPositions === null ? '' : `, in ${positions.length} of ${maxPositions} positions`;
  return `${money(openRisk)} at the stops, ${openRiskPct.toFixed(2)}% of equity (${cap})${places}`;
}

function summaryLines(status: Status): string[] {
  const { equity, capital, realised, today, exposure, drawdownPct, modelSpend: spend, lastDecision: last } = status;
  const rows = {
    Equity: isInOtherCurrency(status)
      ? `unknown: the ledger is in ${status.currency} and the settings are in ${quoteOf(status)}, so no entry is made`
      : `${money(equity)} ${quoteOf(status)}, from ${money(capital)}`,
    Profit: `${signed(today)} today, ${signed(realised)} realised in all`,
    Exposure: money(exposure),
    'Open risk': riskText(status),
    Drawdown: `${drawdownPct.toFixed(1)}%`,
    Models: `${spend.calls} of ${spend.limitCalls} calls and $${money(spend.costUsd)} of $${money(spend.limitUsd)} today`,
    'Last run': last
      ? `${minute(last.time)} UTC, ${last.symbol}: ${last.signal ?? last.status}, ${last.action} (${last.code})`
      : 'none yet. Try `tribunal debate`.',
    Dust: status.dust.map(({ symbol, quantity }) => `${quantity} ${splitSymbol(symbol).base}`).join(', '),
  };
  return Object.entries(rows).flatMap(([label, text]) =>
    text ? `  ${paint('dim', label.padEnd(9))} ${plain(text)}` : [],
  );
}

function warningLines({ positions, orders, unreachable }: Status, elsewhere: string[]): string[] {
  return [
    ...elsewhere,
    ...unreachable.map(({ symbol, why }) =>
      why === 'delisted' ? delistedMessage(symbol) : wrongAccount(symbol).message,
    ),
    ...positions.flatMap(({ symbol, stopRests }) =>
      stopRests ? [] : `${symbol} has no stop known to rest on the exchange.`,
    ),
    ...positions.flatMap(({ symbol, closing }) => (closing ? `${symbol} is being closed (${closing}).` : [])),
    ...orders.map(
      ({ symbol, purpose, side, quantity, clientId, claimedAt, unresolved }) =>
        `${symbol} ${purpose} order ${clientId} (${side} ${quantity}) is ${unresolved ? 'unresolved' : 'in flight'} since ${minute(claimedAt)} UTC.`,
    ),
  ].map((line) => paint('red', line));
}

function alertLines({ alerts }: Status): string[] {
  const waits = alerts.flatMap(({ waitsFor }) => waitsFor);
  const channels = CHANNELS.flatMap((name) => {
    const own = waits.filter(({ channel }) => channel === name);
    const problem = own[0]?.problem;
    return own.length > 0 ? `${waitingText(own.length, CHANNEL_TITLES[name])}${problem ? `: ${problem}` : '.'}` : [];
  });
  const latest = alerts.slice(-ALERTS_SHOWN).map(({ raisedAt, message }) => `${minute(raisedAt)} UTC  ${message}`);
  return [...channels.map((line) => paint('red', plain(line))), ...latest.map(plain)];
}

/** What keeps entries back, apart from a pause. */
export function blockLines({ locks, cooldowns }: Status): string[] {
  return [
    ...locks.map(({ message }) => message),
    ...cooldowns.map(({ symbol, until }) => `${symbol} cools down until ${minute(until)} UTC.`),
  ];
}

function positionLines({ positions }: Status): string[] {
  if (positions.length === 0) return ['None.'];
  return tableLines(
    ['Symbol', 'Side', 'Quantity', 'Entry', 'Stop', 'Target', 'Mark', 'Profit', 'At risk', 'Marked (UTC)'],
    positions.map((position) => [
      position.symbol,
      position.side,
      position.quantity,
      price(position.entryPrice),
      price(position.stop),
      position.trails || position.target === null ? 'trails' : price(position.target),
      price(position.mark),
      signed(position.pnl),
      money(position.risk),
      minute(position.markedAt),
    ]),
  );
}

function tradeLines({ trades }: Status): string[] {
  if (trades.length === 0) return [];
  return tableLines(
    ['Symbol', 'Side', 'Entry', 'Exit', 'Ended by', 'Profit', 'R', 'Closed (UTC)'],
    trades.map(({ symbol, side, entryPrice, exitPrice, exitReason, pnl, r, exitTime }) => [
      symbol,
      side,
      price(entryPrice),
      price(exitPrice),
      exitReason,
      signed(pnl),
      signed(r),
      minute(exitTime),
    ]),
  );
}

export function statusText(status: Status, elsewhere: string[]): string {
  const paused = status.paused ? ['Paused until `tribunal resume`.'] : [];
  return [
    `${paint('bold', venueName(status.exchange))}  ${status.symbols.join(' ')}`,
    ...summaryLines(status),
    ...section('Needs attention', warningLines(status, elsewhere)),
    ...section('Alerts not delivered', alertLines(status)),
    ...section('Entries held back', [...paused, ...blockLines(status)]),
    ...section('Positions', positionLines(status)),
    ...section('Latest trades', tradeLines(status)),
    '',
    scoreboardText(status.scoreboard),
  ].join('\n');
}
