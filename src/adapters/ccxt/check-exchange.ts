import { dec } from '../../domain/decimal.js';
import { messageOf } from '../../domain/errors.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import type { Settings } from '../../domain/settings/settings.js';
import type { Clock } from '../../ports/clock.js';
import type { Secrets } from '../../ports/secrets.js';
import { CcxtMarket } from './ccxt-market.js';
import { findListing, withListing } from './listing.js';
import { CcxtExchange } from './trading/ccxt-exchange.js';

export interface Finding {
  name: string;
  status: 'ok' | 'warn' | 'fail';
  detail: string;
}
type Verdict = [Finding['status'], string];

const TOLERATED_SKEW_MS = 1000;

/** Whether this machine, and in demo or live mode this key and account, can do the job. Changes nothing. */
export async function checkExchange(parts: { settings: Settings; secrets: Secrets; clock: Clock }): Promise<Finding[]> {
  const { settings, secrets, clock } = parts;
  const { exchange, symbols } = settings;
  const [first = ''] = symbols;
  const findings: Finding[] = [];
  const passes = async (name: string, check: () => Promise<Verdict>): Promise<boolean> => {
    const [status, detail] = await check().catch((error): Verdict => ['fail', messageOf(error)]);
    findings.push({ name, status, detail });
    return status !== 'fail';
  };

  const reachable = await passes('Exchange', async () => {
    for (const symbol of symbols) await findListing(exchange, symbol);
    await new CcxtMarket(exchange, settings.timeframe, clock).reading(first);
    return ['ok', `${exchange.id} answers from here and lists ${symbols.join(', ')} (${exchange.market}).`];
  });
  if (!reachable) return findings;
  await passes('Clock', () => checkClock(settings, first, clock));
  if (exchange.mode === 'paper') return findings;

  let account: CcxtExchange | undefined;
  const open = (): CcxtExchange => (account ??= new CcxtExchange(exchange, secrets, clock));
  if (!(await passes('Exchange key', async () => checkKey(open(), settings, first)))) return findings;
  await passes('Account mode', async () => {
    await Promise.all(symbols.map((symbol) => open().checkAccount(symbol)));
    return ['ok', exchange.market === 'spot' ? 'Spot, with market stops.' : 'One-way positions.'];
  });
  await passes('Balance', async () => {
    const free = await open().freeQuote(first);
    const detail = `${free} ${splitSymbol(first).quote} is free, for a capital of ${settings.capital}.`;
    return dec(free).gte(settings.capital) ? ['ok', detail] : ['warn', `${detail} Entries are cut to what is free.`];
  });
  return findings;
}

function checkClock({ exchange }: Settings, symbol: string, clock: Clock): Promise<Verdict> {
  return withListing(exchange, symbol, async ({ client }): Promise<Verdict> => {
    const before = clock.now();
    const time = client.has.fetchTime ? await client.fetchTime() : undefined;
    if (time === undefined) return ['ok', `${exchange.id} does not tell its time.`];
    // The venue read its clock somewhere between the request and the reply.
    const skewMs = Math.max(before - time, time - clock.now(), 0);
    if (skewMs <= TOLERATED_SKEW_MS) return ['ok', `Within a second of ${exchange.id}'s.`];
    const gap = `${(skewMs / 1000).toFixed(1)} s ${time < before ? 'ahead of' : 'behind'} ${exchange.id}'s`;
    return ['warn', `This machine's clock is ${gap}, and it decides which candles have closed. Turn on time sync.`];
  });
}

async function checkKey(account: CcxtExchange, { exchange }: Settings, symbol: string): Promise<Verdict> {
  await account.openOrders(symbol);
  const rights = await account.keyRights(symbol);
  if (!rights) return ['ok', 'Accepted. The demo service does not list its rights.'];
  if (!rights.trade) return ['fail', `The key may not trade ${exchange.market} markets. Give it that right.`];
  if (exchange.mode === 'demo') return ['ok', 'Accepted, and may trade.'];
  if (rights.withdraw) return ['fail', 'The key may withdraw funds, which Tribunal never needs. Take that right away.'];
  return rights.boundToIp
    ? ['ok', 'May trade, may not withdraw, and is bound to an IP address.']
    : ['warn', `May trade and may not withdraw, but is bound to no IP address. ${exchange.id} expires such keys.`];
}
