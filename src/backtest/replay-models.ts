import { mkdir } from 'node:fs/promises';
import { BudgetError, InputError, ModelError, messageOf } from '../domain/errors.js';
import type { Settings } from '../domain/settings/settings.js';
import type { Committee } from '../ports/committee.js';
import type { Model, ModelReply, ModelRequest } from '../ports/model.js';
import type { Secrets } from '../ports/secrets.js';
import type { Core } from '../steps/context.js';
import { createCommittee } from '../wiring/committee.js';
import { ReplyCache } from './reply-cache.js';

export interface ReplayModelsOptions {
  secrets: Secrets;
  cacheFolder: string;
  /** The most that this command may pay for new replies. */
  budgetUsd: number;
  masked: boolean;
}

const RESUME = 'Its replies so far are cached: run the same command again to go on without paying for them twice.';

/** Everything that one command asks of models goes through here: the reply cache first, then one budget. */
export class ReplayModels {
  /** Paid by this command. A cached reply costs nothing here, and its first price in the results. */
  paidUsd = 0;
  newCalls = 0;
  cachedCalls = 0;
  readonly #cache: ReplyCache;
  #failure: unknown = null;

  constructor(readonly options: ReplayModelsOptions) {
    this.#cache = new ReplyCache(options.cacheFolder);
  }

  async #complete(model: Model, request: ModelRequest): Promise<ModelReply> {
    const cached = await this.#cache.read(model.choice, request);
    if (cached) {
      this.cachedCalls += 1;
      return cached;
    }
    if (this.#failure) throw this.#failure;
    try {
      // The day's budget below starts again at midnight, and this one must not.
      if (this.paidUsd > 0 && this.paidUsd >= this.options.budgetUsd) throw new BudgetError('The budget is spent.');
      const reply = await model.complete(request);
      this.paidUsd += Number(reply.costUsd);
      this.newCalls += 1;
      await this.#cache.write(model.choice, request, reply);
      return reply;
    } catch (error) {
      this.#failure ??= error;
      throw error;
    }
  }

  /** The committee of one replay. `heard` is told of every reply, cached or not. */
  async seat({ settings, store, clock, notifier }: Core, heard: (reply: ModelReply) => void): Promise<Committee> {
    const { secrets, masked, budgetUsd, cacheFolder } = this.options;
    await mkdir(cacheFolder, { recursive: true, mode: 0o700 }).catch((cause) => {
      throw new InputError(`Replies cannot be cached in ${cacheFolder}. Give another --data-dir.`, { cause });
    });
    const left = Math.max(0, budgetUsd - this.paidUsd);
    const budget = { ...settings.llm.budget, runUsd: left, dayUsd: left, dayCalls: Number.MAX_SAFE_INTEGER };
    const budgeted: Settings = { ...settings, llm: { ...settings.llm, budget } };
    const wrapModel = (model: Model): Model => ({
      choice: model.choice,
      complete: async (request) => {
        const reply = await this.#complete(model, request);
        heard(reply);
        return reply;
      },
    });
    return createCommittee({ settings: budgeted, secrets, store, clock, notifier, wrapModel, masked });
  }

  /** Starts no new call. Those under way are paid for, so they still reach the cache. */
  interrupt(): void {
    this.#failure ??= new ModelError('it was interrupted.');
  }

  /** Live, an analyst that cannot be reached is absent. Here that would make a result that no repeat could match. */
  stopIfUnanswered(): void {
    const failure = this.#failure;
    if (failure === null) return;
    if (failure instanceof BudgetError) {
      throw new BudgetError(
        `The replay stopped: the budget of $${this.options.budgetUsd} has no room for another call after $${this.paidUsd.toFixed(2)}. Raise it with --budget. ${RESUME}`,
      );
    }
    throw new ModelError(`The replay stopped: ${messageOf(failure)}${this.newCalls > 0 ? ` ${RESUME}` : ''}`, {
      cause: failure,
    });
  }
}
