import { type Decimal, dec } from '../../domain/decimal.js';
import { ExchangeError, InputError, messageOf, ThrottledError, TribunalError } from '../../domain/errors.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import { installationOf } from '../../domain/orders/client-id.js';
import { type CheckName, type Outcome, outcomesOf, type RehearsalCheck } from '../../domain/rehearsal/assumptions.js';
import { type SmallestTrade, smallestTrade } from '../../domain/rehearsal/smallest-trade.js';
import { cleanUp, type Outset } from './clean-up.js';
import { REHEARSAL_INSTALLATION, RehearsalOrders, type RehearsalPorts } from './rehearsal-orders.js';
import { RehearsalTrade } from './rehearsal-trade.js';

export interface Rehearsal {
  ok: boolean;
  symbol: string;
  checks: RehearsalCheck[];
  assumptions: Outcome[];
  /** What the clean-up could not take back, and what to do about it. */
  left: string[];
  dust: Decimal;
}

export interface RehearsalOptions {
  /** Goes straight to the clean-up. */
  signal?: AbortSignal;
  onCheck?(check: RehearsalCheck): void;
  /** The coins of the symbol that the latest balance had locked, where the venue's replies say. */
  lockedCoins?(): Decimal | undefined;
}

export function requireDemo({ exchange: { mode } }: RehearsalPorts['settings']): void {
  if (mode === 'demo') return;
  const why = mode === 'live' ? 'and never with real money' : 'and paper trading has none';
  throw new InputError(
    `A rehearsal trades on the exchange's demo account, ${why}. Set exchange.mode to demo, with a demo key.`,
  );
}

/** Refuses a symbol that is in use, before anything is changed. */
async function survey(orders: RehearsalOrders): Promise<{ outset: Outset; plan: SmallestTrade }> {
  const { symbol, ports } = orders;
  const { settings, market, exchange } = ports;
  const { base, quote } = splitSymbol(symbol);
  const isSpot = settings.exchange.market === 'spot';
  const instrument = await orders.ask(() => market.instrument(symbol));
  const holding = await orders.ask(() => exchange.holding(symbol));
  if (!isSpot && Number(holding) !== 0) {
    throw new InputError(
      `The account has a position of ${holding} ${base} on ${symbol}. Name another symbol after --rehearse.`,
    );
  }
  for (const { clientId } of await orders.ask(() => exchange.openOrders(symbol))) {
    const installation = installationOf(clientId);
    if (installation === REHEARSAL_INSTALLATION)
      throw new InputError(
        `An earlier rehearsal left the order ${clientId} on ${symbol}. Cancel it, and sell what it covers.`,
      );
    if (installation)
      throw new InputError(`Tribunal has the order ${clientId} on ${symbol}. Name another symbol after --rehearse.`);
  }
  const { bid, ask } = await orders.ask(() => market.quote(symbol));
  const plan = smallestTrade(symbol, instrument, bid, settings.exchange);
  const value = Number(plan.quantity) * ask;
  const [needed, free] = [
    isSpot ? value : value / settings.exchange.leverage,
    await orders.ask(() => exchange.freeQuote(symbol)),
  ];
  if (Number(free) < needed) {
    throw new InputError(
      `The smallest trade needs ${needed.toFixed(2)} ${quote}, and ${free} is free. Add funds to the demo account.`,
    );
  }
  return { outset: { instrument, holding }, plan };
}

async function prepare(orders: RehearsalOrders, { quantity, stop }: SmallestTrade): Promise<string> {
  const { exchange, settings } = orders.ports;
  await orders.ask(() => exchange.prepare(orders.symbol));
  const named = await orders.ask(() => exchange.accountId(orders.symbol));
  const text = `Its mode suits Tribunal, and the venue ${named ? 'names' : 'does not name'} the account.`;
  if (settings.exchange.market === 'spot') return text;
  const margin = await orders.ask(() => exchange.maintenanceMargin(orders.symbol, Number(quantity) * Number(stop)));
  return `${text} Leverage is set to ${settings.exchange.leverage}, and the maintenance margin is ${(100 * margin).toFixed(2)}%.`;
}

/** Whether a failed query says something about that query, and not that the venue is away. */
async function isTelling(error: unknown, { ports, symbol }: RehearsalOrders): Promise<boolean> {
  if (!(error instanceof ExchangeError)) return true;
  return (
    !(error instanceof ThrottledError) &&
    ports.exchange.holding(symbol).then(
      () => true,
      () => false,
    )
  );
}

/** One smallest trade on a demo account. It throws only before its first order: after that it cleans up and reports. */
export async function rehearse(
  ports: RehearsalPorts,
  symbol: string,
  options: RehearsalOptions = {},
): Promise<Rehearsal> {
  const { settings, exchange } = ports;
  const { signal, onCheck, lockedCoins } = options;
  requireDemo(settings);
  const orders = new RehearsalOrders(ports, symbol, signal);
  const { outset, plan } = await survey(orders);
  const trade = new RehearsalTrade(orders, outset, plan);
  const lockedBefore = lockedCoins?.();

  const checks: RehearsalCheck[] = [];
  const report = (check: RehearsalCheck): void => {
    checks.push(check);
    onCheck?.(check);
  };
  async function check(name: CheckName, work: () => Promise<string>): Promise<boolean> {
    try {
      signal?.throwIfAborted();
      report({ name, status: 'ok', detail: await work() });
      return true;
    } catch (error) {
      if (signal?.aborted) report({ name, status: 'skip', detail: 'The rehearsal was interrupted.' });
      else report({ name, status: (await isTelling(error, orders)) ? 'fail' : 'skip', detail: messageOf(error) });
      return false;
    }
  }
  async function compareLocked(): Promise<string> {
    const locked = dec(lockedCoins?.() ?? 0).minus(lockedBefore ?? 0);
    if (locked.lt(trade.quantity)) throw new TribunalError(`The stop for ${trade.quantity} locks ${locked.toFixed()}.`);
    return 'The balance shows the stop’s coins as locked.';
  }

  const isOn = (id: string, market: string): boolean =>
    settings.exchange.id === id && settings.exchange.market === market;
  const steps: { name: CheckName; work(): Promise<string>; when?(): boolean; optional?: true }[] = [
    { name: 'Account', work: () => prepare(orders, plan) },
    { name: 'Unknown stop', work: () => trade.lookUpUnknownStop(), optional: true },
    { name: 'Entry', work: () => trade.enter() },
    { name: 'Cancel', work: () => trade.cancelAsByHand(), when: () => isOn('binance', 'spot') },
    {
      name: 'Cancelled stop',
      work: () => trade.lookUpCancelled(),
      when: () => isOn('binance', 'spot'),
      optional: true,
    },
    { name: 'Stop', work: () => trade.protect() },
    { name: 'Locked coins', work: compareLocked, when: () => lockedCoins?.() !== undefined, optional: true },
    { name: 'Fills', work: () => trade.listFills(), optional: true },
    { name: 'Move', work: () => trade.move() },
    {
      name: 'Old stop',
      work: () => trade.lookUpCancelled(1),
      when: () => exchange.stopMove !== 'amend',
      optional: true,
    },
    { name: 'Exit', work: () => trade.exit() },
    { name: 'Stop ends', work: () => trade.awaitStopEnd(), when: () => isOn('bybit', 'perpetual'), optional: true },
    { name: 'Last stop', work: () => trade.cancelLastStop() },
  ];
  for (const { name, work, when, optional } of steps) {
    if (when?.() === false || (await check(name, work))) continue;
    if (!optional || checks.at(-1)?.status === 'skip') break;
  }

  const { left, dust, problem } = await cleanUp(orders, outset);
  const remainder = dust === '0' ? '' : `, but for ${dust} ${splitSymbol(symbol).base} that is too little to sell`;
  const failure = `Not everything could be taken back.${problem ? ` ${problem}` : ''}`;
  report(
    left.length > 0
      ? { name: 'Clean-up', status: 'fail', detail: failure }
      : { name: 'Clean-up', status: 'ok', detail: `Nothing is left${remainder}.` },
  );
  const ok = checks.every(({ status }) => status === 'ok');
  return { ok, symbol, checks, assumptions: outcomesOf(checks, settings.exchange), left, dust };
}
