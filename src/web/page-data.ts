import type { CallRecord } from '../domain/debate/usage.js';
import type { Candle, Timeframe } from '../domain/market/candle.js';
import type { Decision } from '../domain/records/decision.js';
import type { Prediction } from '../domain/records/prediction.js';
import type { Tca } from '../domain/records/tca.js';
import type { Trade } from '../domain/records/trade.js';
import type { Side } from '../domain/risk/action.js';
import type { Scoreboard } from '../domain/scoring/scoreboard.js';

/** A line of the decision list. */
export type Row = Omit<Prediction, 'calls' | 'proposal' | 'position' | 'band_pct' | 'speaker'>;

export interface Figure {
  label: string;
  value: string;
  note?: string;
}

export interface Table {
  title: string;
  note?: string;
  columns: string[];
  rows: string[][];
}

export interface EquityPoint {
  time: number;
  equity: number;
  buyAndHold: number;
}

export interface OpenPosition {
  id: string;
  symbol: string;
  side: Side;
  quantity: string;
  entryTime: number;
  entryPrice: string;
  stops: Trade['stops'];
  stop: string;
  target: number | null;
  trails: boolean;
  mark: number;
  profit: number;
  /** What it loses from its entry to its stop, costs included. */
  risk: number;
}

/** What every view starts from. Its size does not depend on the number of decisions. */
export interface Overview {
  title: string;
  subtitle: string;
  /** `paper`, `demo`, `live` or `report`. */
  mode: string;
  symbols: string[];
  currency: string;
  /** Whether red means up until the reader chooses. */
  redUp: boolean;
  capital: number;
  equity: number;
  drawdownPct: number;
  /** What positions and pending entries can lose at their stops, in percent of equity, and the cap on that. */
  openRiskPct: number;
  maxOpenRiskPct: number | null;
  warnings: string[];
  findings: string[];
  /** Where empty, the page works out its own. */
  figures: Figure[];
  tables: Table[];
  positions: OpenPosition[];
  /** Both newest first. */
  trades: Trade[];
  orders: Tca[];
  scoreboard: Scoreboard;
  /** What each fact's name means. */
  meanings: Record<string, string>;
  /** Null in a report. */
  spendToday: { calls: number; costUsd: string; limitCalls: number; limitUsd: number } | null;
}

export interface RowPage {
  /** Newest first. */
  rows: Row[];
  more: boolean;
}

export type Bar = Pick<Candle, 'time' | 'open' | 'high' | 'low' | 'close'>;

export interface Chart {
  timeframe: Timeframe;
  candles: Bar[];
  /** Whether asking for a greater count may give earlier candles. */
  more: boolean;
  /** Why there are no candles. */
  problem: string | null;
}

export interface Debate {
  decision: Decision;
  /** While a run goes on, the parts that it has produced so far. */
  heard: string[] | null;
}

export interface Pulse {
  /** Differs whenever the overview or the newest decisions may have changed. */
  stamp: string;
  running: { id: string; symbol: string; heard: string[] }[];
}

/** Where the views get their data: the dashboard's server, or the report's own file. */
export interface Source {
  overview(): Promise<Overview>;
  equity(): Promise<EquityPoint[]>;
  rows(before?: string): Promise<RowPage>;
  chart(symbol: string, count: number): Promise<Chart>;
  /** Both null where the source does not hold it. */
  debate(id: string): Promise<Debate | null>;
  calls(id: string): Promise<CallRecord[] | null>;
  /** A report has none. */
  pulse?(): Promise<Pulse>;
}

/** The kinds of compressed block in a report. */
export type BlockKind = 'overview' | 'equity' | 'rows' | 'chart' | 'debates' | 'calls';
