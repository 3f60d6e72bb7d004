import { listed } from '../domain/listed.js';
import { round } from '../domain/market/window-facts.js';
import type { Settings } from '../domain/settings/settings.js';
import { DAY_MS } from '../domain/time.js';
import type { BestTrades, TradeTotals } from './breakdowns.js';
import { grouped } from './grouped.js';
import { type Performance, YEAR_DAYS } from './performance.js';

/** The parts of a result that the findings read. */
interface Figures {
  from: string;
  to: string;
  metrics: Performance & { trades: number; meanRiskPct: number | null };
  ledger: { pnl: string };
  bestTrades: BestTrades;
  drawdownLocks: string[];
  bySizeLimit: Record<string, TradeTotals>;
  bySymbol: Record<string, TradeTotals & { decisions: number }>;
}

/** What a user would change to move each limit. */
const SETTING_OF: Record<string, string> = {
  table: "the sizing table (risk.table, on the symbol's allocation)",
  kelly: 'Kelly (risk.kellyFraction)',
  risk_share: "the symbol's share of risk.maxOpenRiskPct",
  open_risk: 'the room left in risk.maxOpenRiskPct',
  exposure: 'the exposure cap (risk.maxExposurePct)',
};

function amount(value: number): string {
  return grouped(String(Math.abs(round(value, Math.abs(value) < 100 ? 100 : 1))));
}

function concentration({ bestTrades, metrics, ledger }: Figures): string[] {
  const { trades, sharePct, pnl } = bestTrades;
  if (sharePct === null || metrics.trades <= trades) return [];
  const rest = Number(ledger.pnl) - Number(pnl);
  const best = trades === 1 ? 'The best trade' : `The best ${trades} trades`;
  return [
    `${best} made ${Math.round(sharePct)}% of the profit. The other ${amount(metrics.trades - trades)} ${rest < 0 ? 'lost' : 'made'} ${amount(rest)} together.`,
  ];
}

/** The Sharpe ratio of daily returns has a standard error of about 1/√years. */
function luck({ from, to, metrics }: Figures): string[] {
  if (metrics.cagrPct === null || metrics.trades === 0) return [];
  const years = (Date.parse(to) - Date.parse(from)) / DAY_MS / YEAR_DAYS;
  const margin = 1.96 / Math.sqrt(years);
  const [low, high] = [metrics.sharpe - margin, metrics.sharpe + margin].map((ratio) => ratio.toFixed(1));
  return [
    `Over ${years.toFixed(1)} years, a Sharpe ratio of ${metrics.sharpe.toFixed(2)} could truly be anything from ${low} to ${high} (95%). Run again with another schedule.timezone to see how much the hours alone change the result.`,
  ];
}

function sizes({ bySizeLimit, metrics }: Figures, { risk }: Settings): string[] {
  const own = bySizeLimit.risk_budget?.trades ?? 0;
  const [commonest] = Object.entries(bySizeLimit).filter(([limit]) => limit !== 'risk_budget');
  if (!commonest || own >= metrics.trades / 2) return [];
  const [limit, { trades }] = commonest;
  const how = own === 0 ? 'no size' : `only ${amount(own)} of ${amount(metrics.trades)} sizes`;
  const effect =
    risk.profile === 'table'
      ? 'because the table profile does not use it'
      : `so raising it would change ${own === 0 ? 'nothing' : 'little'}`;
  return [
    `risk.riskPerTradePct (${risk.riskPerTradePct}%) set ${how}, ${effect}. The mean trade risked ${metrics.meanRiskPct?.toFixed(2)}% of equity, and ${trades === metrics.trades ? 'all' : amount(trades)} were sized by ${SETTING_OF[limit] ?? limit}.`,
  ];
}

function locks({ drawdownLocks }: Figures, { protections }: Settings): string[] {
  const { length } = drawdownLocks;
  if (length === 0) return [];
  const dates = listed(
    drawdownLocks.map((time) => time.slice(0, 10)),
    4,
  );
  return [
    `The drawdown lock fired ${length === 1 ? 'once' : `${length} times`}, on ${dates}. Here it ended after ${protections.drawdownDays} days. With real money it would have stopped all entries until \`tribunal resume\`.`,
  ];
}

function idle({ bySymbol, metrics }: Figures): string[] {
  const names = Object.keys(bySymbol).filter((name) => bySymbol[name]?.decisions && !bySymbol[name].trades);
  return names.length === 0 || metrics.trades === 0 ? [] : [`${listed(names)} never traded.`];
}

/** What the headline figures would hide, in plain sentences. */
export function findingsOf(figures: Figures, settings: Settings): string[] {
  return [concentration, luck, sizes, locks, idle].flatMap((finding) => finding(figures, settings));
}
