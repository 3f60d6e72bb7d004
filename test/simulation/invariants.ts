import Big from 'big.js';
import { TCA, TRADES } from '../../src/ports/collections.js';

const sum = (values) => values.reduce((total, value) => total.plus(value), new Big(0));
const isEntry = (order) => !order.reduceOnly;
const hasFill = (order) => Number(order.state.filled) > 0;

/** Checks what must hold, with its own arithmetic and against the venue's own records. */
export class Referee {
  violations = [];
  /** The value at which dust left the ledger. The venue has the coins and not the money. */
  #dustValue = new Big(0);
  #account;
  /** The stops set by hand that Tribunal took on. */
  adopted = new Set();
  /** Symbols on which a stop was really refused or lost, and not merely throttled, outdated or replaced by the user. */
  #excused = new Set();
  /** The trigger that Tribunal last gave the venue for each position. */
  #levels = {};

  constructor(readonly world) {}

  check(holds, rule, detail = '') {
    if (!holds) this.violations.push(`${rule}: ${detail}`);
  }

  excuse(symbol) {
    this.#excused.add(symbol);
  }

  /** Called with each order and amendment of Tribunal's that the venue takes. */
  watchOrder({ symbol, side, reduceOnly, stopPrice }) {
    if (!reduceOnly) delete this.#levels[symbol];
    if (!stopPrice) return;
    const moved = (stopPrice - (this.#levels[symbol] ?? stopPrice)) * (side === 'sell' ? 1 : -1);
    this.check(moved >= 0, 'a stop never loosens', `${symbol}, on the exchange`);
    this.#levels[symbol] = stopPrice;
  }

  /** Called with each state that the account is ever in. */
  watch(account) {
    for (const [symbol, { order, dust, outbox }] of Object.entries(account.symbols)) {
      const before = this.#account?.symbols[symbol];
      if (order?.purpose === 'entry' && order.clientId !== before?.order?.clientId) this.#checkLimits(account, order);
      if (dust !== (before?.dust ?? '0')) {
        const { trade } = outbox.findLast((entry) => entry.kind === 'closed');
        this.#dustValue = this.#dustValue.plus(new Big(dust).minus(before.dust).times(trade.exitPrice));
      }
      const [was, is] = [this.#account?.positions[symbol], account.positions[symbol]];
      if (order?.handSetId) this.adopted.add(order.clientId);
      // A stop whose worker died or stalled is lost as well.
      const unsent = before?.order?.state === 'claimed' && this.world.scheduler.time > before.order.sendBy;
      if (unsent) this.excuse(symbol);
      const givenUp = is?.exit?.reason === 'no_stop' && !was?.exit;
      this.check(!givenUp || this.#excused.has(symbol), 'no position is closed while it could have a stop', symbol);
      if (was && is)
        this.check((is.stop - was.stop) * (is.side === 'long' ? 1 : -1) >= 0, 'a stop never loosens', symbol);
    }
    this.#account = account;
  }

  #checkLimits(account, order) {
    const { capital, risk } = this.world.settings;
    const positions = Object.values(account.positions);
    const worth = ({ side, quantity, mark, cash }) => (side === 'long' ? 1 : -1) * quantity * mark + Number(cash);
    const equity = capital + Number(account.realised) + sum(positions.map(worth)).toNumber();
    const entries = Object.values(account.symbols).flatMap(({ order }) => (order?.purpose === 'entry' ? [order] : []));
    const exposure = sum([
      ...positions.map((p) => p.quantity * p.mark),
      ...entries.map((e) => e.quantity * e.arrivalPrice),
    ]);
    const atRisk = order.quantity * Math.abs(order.arrivalPrice - order.entry.action.stop);
    const locked = account.locks.some(({ until }) => until === null || until > order.since);
    const unanswered = Object.values(account.symbols).some(({ order }) => order?.state === 'unanswered');
    const rule = 'no limit is exceeded';
    this.check(exposure.lte((equity * risk.maxExposurePct) / 100 + 0.01), rule, `exposure ${exposure} of ${equity}`);
    this.check(atRisk <= (equity * risk.riskPerTradePct) / 100, rule, `${atRisk} at risk of ${equity}`);
    this.#checkBudget(positions, entries, equity);
    this.check(!account.paused && !locked && !unanswered, rule, 'an entry passed a pause, lock or unresolved order');
  }

  #checkBudget(positions, entries, equity) {
    const { risk, exchange } = this.world.settings;
    const cost = (exchange.feeBps + exchange.slippageBps) / 10_000;
    const loss = (long, quantity, entry, stop) =>
      quantity * Math.max(0, long ? entry * (1 + cost) - stop * (1 - cost) : stop * (1 + cost) - entry * (1 - cost));
    const open = sum([
      ...positions.map((p) => loss(p.side === 'long', p.quantity, p.entryPrice, p.stop)),
      ...entries.map((e) => loss(e.side === 'buy', e.quantity, e.arrivalPrice, e.entry.action.stop)),
    ]);
    const count = positions.length + entries.length;
    const cap = (equity * risk.maxOpenRiskPct) / 100;
    this.check(open.lte(cap), 'open risk never passes its cap', `${open} of ${cap}`);
    this.check(count <= (risk.maxPositions ?? count), 'no limit is exceeded', `${count} positions`);
  }

  /** `runs` are `{startedAt, decision}`, and each entry carries the run that sent it. */
  checkVerdicts(runs) {
    const { venue, settings } = this.world;
    for (const run of runs) {
      const entries = venue.orders.filter((order) => isEntry(order) && order.verdict === run);
      const { id, action, status } = run.decision ?? {};
      this.check(entries.length <= 1, 'at most one entry per verdict', `${id} has ${entries.length}`);
      // An order claimed at the last moment may take its send deadline and the receive window to arrive.
      const latest = run.openedAt + settings.execution.verdictLifeMinutes * 60_000 + 20_000;
      this.check(
        entries.every((order) => order.placedAt <= latest),
        'no entry on an expired verdict',
        id,
      );
      if (status !== 'decided' || action.code === 'entry_unresolved') continue;
      this.check(
        (action.kind === 'enter') === entries.some(hasFill),
        'the record says what happened',
        `${id} ${action.code}`,
      );
    }
  }

  checkPositions(account) {
    const { venue } = this.world;
    for (const [symbol, holding] of Object.entries(venue.holdings)) {
      const position = account.positions[symbol];
      const state = account.symbols[symbol];
      const held = new Big(position?.quantity ?? 0).times(position?.side === 'short' ? -1 : 1);
      const expected = held.plus(state?.dust ?? 0).plus(venue.usersCoins[symbol]);
      this.check(holding.eq(expected), 'the ledger equals the exchange', `${symbol} holds ${holding}, not ${expected}`);

      const [stop, ...more] = venue.openOrders(symbol);
      const covers =
        stop?.kind === 'stop' &&
        !stop.executed &&
        stop.reduceOnly &&
        Number(stop.stopPrice) === Number(position?.stop) &&
        held.abs().minus(stop.quantity).abs().lt(venue.rules[symbol].quantityStep);
      this.check(
        position ? covers && more.length === 0 : !stop,
        'each position has exactly one stop or is closed',
        symbol,
      );
      const idle =
        !state ||
        ((state.order?.state ?? 'resting') === 'resting' &&
          !state.replaced &&
          !state.unreachable &&
          state.outbox.length === 0 &&
          !state.lease);
      this.check(idle, 'nothing stays blocked', `${symbol} still has work`);
    }
  }

  /** For an account that has closed everything. */
  async checkRecords(account, items) {
    const { venue } = this.world;
    const trades = (await items.list(TRADES)).map(({ value }) => value);
    const costs = (await items.list(TCA)).map(({ value }) => value).filter(({ fillPrice }) => fillPrice !== null);
    const made = venue.cash.plus(this.#dustValue);
    const rule = 'each fill and trade is recorded once';
    this.check(made.eq(account.realised), 'the ledger equals the exchange', `profit ${account.realised}, not ${made}`);
    this.check(sum(trades.map(({ pnl }) => pnl)).eq(account.realised), rule, 'the trades do not add up');
    this.check(
      trades.length === venue.orders.filter((order) => isEntry(order) && hasFill(order)).length,
      rule,
      'trades',
    );
    // A stop set by hand has a record only if Tribunal took it on before it filled.
    const ids = (list) =>
      list
        .filter((id) => id.startsWith('trb'))
        .sort()
        .join();
    const filled = venue.orders.filter(hasFill).map(({ clientId }) => clientId);
    this.check(ids(costs.map(({ orderId }) => orderId)) === ids(filled), rule, 'TCA records');
    this.check(
      trades.every(({ id }) => account.kelly.filter((row) => row.id === id).length === 1),
      rule,
      'Kelly',
    );
    return trades;
  }
}
