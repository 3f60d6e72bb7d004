import { messageOf } from '../../domain/errors.js';
import { tradeOutcome } from '../../domain/scoring/trade-outcome.js';
import type { EquityPoint, Overview, Pulse, Row, Source } from '../page-data.js';
import { compareIds } from './route.js';

const PULSE_MS = 2000;
/** Older decisions load unasked up to this many, and after that as many again for each request. */
const ROWS_AT_ONCE = 10_000;

/** What the page knows, which grows as older decisions arrive and changes as the account does. */
export class Model {
  /** Newest first. */
  rows: Row[] = [];
  moreRows = true;
  loadingRows = true;
  equity: EquityPoint[] | null = null;
  running: Pulse['running'] = [];
  /** Why the page may be out of date. */
  problem: string | null = null;
  /** `status` is a change to `running` or `problem` alone. */
  onChange: (what: 'records' | 'status') => void = () => {};
  #stamp: string | undefined;

  private constructor(
    readonly source: Source,
    public overview: Overview,
  ) {}

  /** Waits only for the overview and the newest decisions. */
  static async open(source: Source): Promise<Model> {
    // The stamp is read first, so that a change while the rest is loading shows as a change.
    const pulse = await source.pulse?.();
    const [overview, { rows, more }] = await Promise.all([source.overview(), source.rows()]);
    const model = new Model(source, overview);
    model.rows = rows;
    model.moreRows = more;
    model.running = pulse?.running ?? [];
    model.#stamp = pulse?.stamp;
    return model;
  }

  /** A trade closes between decisions, and its entry is scored only at the next one. The page need not wait. */
  settled(row: Row): Row {
    const trade = row.actual_outcome === 'pending' && this.overview.trades.find(({ id }) => id === row.id);
    return trade ? { ...row, ...tradeOutcome(trade) } : row;
  }

  /** Loads the rest, and then follows a live account for as long as the page is open. */
  async follow(): Promise<void> {
    await this.#attempt(async () => {
      this.equity = await this.source.equity();
      this.onChange('records');
    });
    void this.loadOlder();
    while (this.source.pulse) {
      await new Promise((resolve) => setTimeout(resolve, PULSE_MS));
      if (!document.hidden) await this.#attempt(() => this.#catchUp());
    }
  }

  async loadOlder(): Promise<void> {
    const enough = this.rows.length + ROWS_AT_ONCE;
    this.loadingRows = true;
    await this.#attempt(async () => {
      while (this.moreRows && this.rows.length < enough) {
        const oldest = this.rows.at(-1);
        const { rows, more } = await this.source.rows(oldest?.id);
        if (this.rows.at(-1)?.id !== oldest?.id) continue;
        this.rows = [...this.rows, ...rows];
        this.moreRows = more;
        this.onChange('records');
      }
    });
    this.loadingRows = false;
    this.onChange('records');
  }

  async #catchUp(): Promise<void> {
    const pulse = await this.source.pulse?.();
    if (!pulse) return;
    const moved = JSON.stringify(pulse.running) !== JSON.stringify(this.running);
    this.running = pulse.running;
    if (pulse.stamp === this.#stamp && this.equity) {
      if (moved) this.onChange('status');
      return;
    }
    const [overview, equity, { rows, more }] = await Promise.all([
      this.source.overview(),
      this.source.equity(),
      this.source.rows(),
    ]);
    const edge = rows.at(-1)?.id ?? '';
    // After a long sleep the newest page may not reach what is known, and a list with a hole would mislead.
    const joins = more && this.rows.some(({ id }) => id === edge);
    this.rows = joins ? [...rows, ...this.rows.filter(({ id }) => compareIds(id, edge) < 0)] : rows;
    if (!joins) this.moreRows = more;
    this.overview = overview;
    this.equity = equity;
    this.#stamp = pulse.stamp;
    this.onChange('records');
  }

  async #attempt(work: () => Promise<void>): Promise<void> {
    const problem = await work().then(() => null, messageOf);
    if (problem === this.problem) return;
    this.problem = problem;
    this.onChange('status');
  }
}

/** A part of the page. `refresh` draws the model as it is now, and is first called once the element is on the page. */
export interface View {
  element: HTMLElement;
  refresh(): void;
  dispose?(): void;
}
