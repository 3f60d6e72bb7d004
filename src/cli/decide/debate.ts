import { parseTimeOption } from '../../adapters/files/parse-time.js';
import { type Config, loadConfig } from '../../config/load-config.js';
import { InputError, messageOf, TribunalError } from '../../domain/errors.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import { checkModels } from '../../domain/models/check-models.js';
import type { Decision } from '../../domain/records/decision.js';
import type { Notice } from '../../domain/records/notice.js';
import type { Settings } from '../../domain/settings/settings.js';
import type { Trigger } from '../../domain/triggers/trigger.js';
import { createEngine, IncompleteRecordError } from '../../local/engine.js';
import { parseTrigger } from '../../steps/cycle/admit.js';
import { failureText } from '../../steps/cycle/assemble-decision.js';
import type { Session } from '../../wiring/session.js';
import type { MarketOptions } from '../files/market-options.js';
import type { CommonOptions } from '../options.js';
import { printResult } from '../output.js';
import { parseSymbol } from '../parse-symbol.js';
import { byHandTasks, unfinishedOrders } from './by-hand-tasks.js';
import { decisionJson } from './decision-json.js';
import { withProgress } from './progress.js';
import { verdictText } from './verdict-text.js';

interface DebateOptions extends CommonOptions, MarketOptions {
  at?: string;
  query?: string;
  execute?: boolean;
}

/** On paper, a symbol that is asked for may trade although it is not configured, if it fits the ledger's currency. */
function including(symbol: string, settings: Settings, replay: boolean): Settings {
  const { symbols, exchange, risk } = settings;
  if (symbols.includes(symbol)) return settings;
  if (replay) return { ...settings, symbols: [symbol], risk: { ...risk, allocationPct: {} } };
  const fits = exchange.mode === 'paper' && splitSymbol(symbol).quote === splitSymbol(symbols[0] as string).quote;
  return fits ? { ...settings, symbols: [...symbols, symbol] } : settings;
}

async function open(config: Config, symbol: string, options: DebateOptions): Promise<Session> {
  if (options.market === undefined) {
    if (options.at !== undefined) throw new InputError('--at needs --market: live data can only be debated now.');
    const { openLiveSession } = await import('../../wiring/live-session.js');
    const session = await openLiveSession(config, options.dataDir);
    // A mistyped symbol is the user's slip and no failed run, so it leaves no record.
    await session.market.instrument(symbol).catch(async (error) => {
      if (!(error instanceof InputError)) return;
      await session.close();
      throw error;
    });
    return session;
  }
  const at = options.at === undefined ? undefined : parseTimeOption(options.at, '--at');
  const { openMarketAt } = await import('./market-at.js');
  return openMarketAt(config, symbol, { ...options, market: options.market }, at);
}

/** Whatever fails, the decision is shown if there is one, because its order may have gone out. */
async function decide(
  session: Session,
  symbol: string,
  trigger: Trigger,
): Promise<{ decision: Decision | null; failures: string[] }> {
  const failures: string[] = [];
  const notify = (notice: Notice): void => {
    if (notice.kind === 'alert' && notice.code === 'record_failed') failures.push(notice.message);
    session.notifier.notify(notice);
  };
  const context = withProgress({ ...session, notifier: { ...session.notifier, notify } });
  let decision: Decision | null = null;
  try {
    decision = await createEngine(context, byHandTasks(symbol)).run(trigger);
    if (!decision) failures.push('The run was dropped as a repeat.');
  } catch (error) {
    if (process.env.TRIBUNAL_DEBUG) console.error(error);
    if (error instanceof IncompleteRecordError) decision = error.decision;
    failures.push(messageOf(error));
  }
  if (decision && decision.error !== null) failures.unshift(failureText(decision));
  return { decision, failures };
}

export async function debate(symbolText: string | undefined, options: DebateOptions): Promise<void> {
  const loaded = await loadConfig(options);
  const symbol = parseSymbol(symbolText ?? (loaded.settings.symbols[0] as string));
  const config = { ...loaded, settings: including(symbol, loaded.settings, options.market !== undefined) };
  const trigger = parseTrigger({ symbol, question: options.query, execute: options.execute });
  checkModels(config.settings, config.secrets);

  const session = await open(config, symbol, options);
  try {
    session.notifier.sendWaiting?.();
    const { decision, failures } = await decide(session, symbol, trigger);
    if (decision && (options.json || decision.error === null)) {
      printResult(options.json, decisionJson(decision, session), () => verdictText(decision, session));
    }
    const unfinished = await unfinishedOrders(session).catch((error) => [messageOf(error)]);
    const problems = new Set([...unfinished, ...failures]);
    if (problems.size > 0) throw new TribunalError([...problems].join('\n'));
  } finally {
    await session.close();
  }
}
