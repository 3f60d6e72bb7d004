import { EVENT_TYPES, type SecretGroup } from '../src/adapters/aws/names.js';
import type { Settings } from '../src/domain/settings/settings.js';

/** What one function in `functions/` is given. */
export interface Job {
  description: string;
  /** The one group of secrets that it may read. */
  secrets?: SecretGroup;
  /** The events that it may put on the bus. */
  events?: readonly string[];
  /** It may use these collections and no others, apart from the waiting alerts if it sends notices. */
  only?: readonly string[];
  /** With `only`, it may read these as well. */
  reads?: readonly string[];
  /** Without `only`, it may use the whole table, but of the collections that move money it may write just these. */
  writes?: readonly string[];
  startsRuns?: boolean;
  /** The knowledge index is in its bundle. */
  knowledge?: boolean;
  /** Packages that its wiring can reach and its step never loads. */
  leavesOut?: readonly string[];
  memoryMb?: number;
  /** A task of the state machine takes this from its state. */
  timeoutSeconds?: number;
}

const { notices, monitor } = EVENT_TYPES;

/** The ledger, the orders and their records. None of them holds a headline or a prompt. */
const TRADING = ['account', 'execution', 'paper', 'trade', 'tca'];

/** Whoever can write one of these can cause an order or change the books. */
export const MOVES_MONEY = [...TRADING, 'basket', 'part-plan', 'part-action', 'chat-approval'];

const model = { secrets: 'models', events: [notices] } as const;
const trader = { secrets: 'exchange', events: [notices], memoryMb: 1024 } as const;

const JOBS = {
  open: {
    ...trader,
    description: 'Drops repeats, numbers the decision and reconciles the account',
    only: [...TRADING, 'admission', 'day-count', 'part-opening', 'part-failure'],
  },
  'detect-regime': {
    description: 'Scores earlier calls, takes the snapshot and detects the regime',
    secrets: 'feeds',
    events: [notices],
    writes: ['account', 'basket'],
    memoryMb: 1024,
  },
  analyse: { ...model, description: "One analyst's report", knowledge: true },
  'collect-guests': { description: "Looks for the guests' reports" },
  argue: { ...model, description: "The bull's or the bear's case" },
  revise: { ...model, description: "One analyst's revision", knowledge: true },
  judge: { ...model, description: 'The verdict' },
  gate: { description: 'Applies the gates and sizes the order', writes: ['part-plan'] },
  'check-approval': {
    description: 'Asks for approval of an entry, and looks for the answer',
    events: [notices],
    writes: ['chat-approval', 'part-action'],
  },
  execute: {
    ...trader,
    description: 'Places the order and its stop',
    only: [...TRADING, 'part-plan', 'part-action'],
    reads: ['basket'],
  },
  record: { description: 'Records the decision and its prediction', events: [notices], writes: ['account'] },

  'watch-market': {
    ...trader,
    description: 'Every minute: reconciles, takes targets and watches prices, reviews and windows',
    events: [notices, monitor.price_deviation, monitor.price_spike, monitor.review_due],
    only: [...TRADING, 'watch', 'review', 'window', 'window-audit'],
    memoryMb: 512,
    timeoutSeconds: 240,
  },
  'watch-news': {
    description: 'Every minute: watches the news, and has the daily digest and any waiting alerts sent',
    secrets: 'feeds',
    events: [notices, monitor.major_news],
    leavesOut: ['ccxt'],
    memoryMb: 256,
    timeoutSeconds: 55,
  },
  'start-window': {
    description: "Ranks the symbols and starts a window's runs",
    startsRuns: true,
    events: [notices],
    only: ['window', 'basket', 'line-up'],
    reads: ['account'],
    memoryMb: 1024,
    timeoutSeconds: 180,
  },
  'start-run': { description: "Starts the run for a monitor's event", startsRuns: true, only: [] },
  'accept-signal': { description: "Starts the run for another system's Signal", startsRuns: true, only: ['signal'] },
  notify: { description: 'Sends notices to the chat channels', secrets: 'chat', only: ['alert', 'alert-channel'] },
  'close-positions': { ...trader, description: 'Closes positions on request', only: TRADING, timeoutSeconds: 900 },
  'check-exchange': { ...trader, description: 'Checks the region and the key', events: [], only: ['alert'] },
  'receive-chat': {
    description: "Receives Feishu's events",
    secrets: 'inbound',
    events: [notices],
    writes: ['account', 'chat-approval'],
    startsRuns: true,
    memoryMb: 1024,
    timeoutSeconds: 25,
  },
} satisfies Record<string, Job>;

export type JobName = keyof typeof JOBS;

/** The function behind the public endpoint exists only where Feishu's events are wanted. */
export function jobsFor({ chat }: Settings): [JobName, Job][] {
  return (Object.entries(JOBS) as [JobName, Job][]).filter(([name]) => name !== 'receive-chat' || chat.feishu);
}
