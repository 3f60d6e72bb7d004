import { judge } from '../agents/rules/judge.js';
import { targetFor } from '../agents/rules/setups.js';
import type { Absence } from '../domain/debate/replies.js';
import { ANALYSTS, type Role } from '../domain/debate/roles.js';
import { InputError } from '../domain/errors.js';
import { BACKEND_TRAITS, defaultsFor, type ModelBackend } from '../domain/models/backends.js';
import { usesModels } from '../domain/models/choice.js';
import { BACKENDS, type Price } from '../domain/settings/llm.js';
import type { Settings } from '../domain/settings/settings.js';
import type { BacktestPlan } from './run-backtest.js';

/** One way to trade the same data. */
export interface Contender {
  name: string;
  settings: Settings;
  recast?: BacktestPlan['recast'];
}

const NOT_ASKED: Absence = { absent: 'not asked', failed: false };

/** Roles that will not be asked go on `rules`, so that no estimate or caveat counts a model for them. */
function withoutDebate(settings: Settings, unasked: readonly Role[]): Settings {
  const silent = Object.fromEntries([...unasked, 'bull', 'bear'].map((role) => [role, { backend: 'rules' }]));
  return {
    ...settings,
    debate: { enabled: false, revision: false },
    llm: { ...settings.llm, roles: { ...settings.llm.roles, ...silent } },
  };
}

function judgeAlone(settings: Settings): Contender {
  return {
    name: 'judge alone',
    settings: withoutDebate(settings, ANALYSTS),
    recast: (committee) => ({ ...committee, analyse: async () => NOT_ASKED }),
  };
}

/** The consensus is the verdict. Analysts name no target, so it takes the one that `rules` would. */
function analystsVote(settings: Settings): Contender {
  return {
    name: "analysts' vote",
    settings: withoutDebate(settings, ['judge']),
    recast: (committee) => ({
      ...committee,
      async judge(briefing, hearing) {
        const { recommendation: signal, confidence } = hearing.consensus;
        const target = signal === 'HOLD' ? null : targetFor(settings, briefing, signal === 'BUY' ? 1 : -1, confidence);
        return { ...judge(settings, briefing, hearing), signal, confidence, target, reason: "The analysts' vote." };
      },
    }),
  };
}

export function onRules(settings: Settings): Settings {
  return { ...settings, llm: { backend: 'rules', roles: {}, budget: settings.llm.budget } };
}

/** The full debate first, then the cheaper ways to decide. On `rules`, the full debate is the `rules` contender. */
export function methodsOf(configured: Settings): Contender[] {
  const settings: Settings = { ...configured, debate: { ...configured.debate, enabled: true } };
  return [
    { name: 'full debate', settings },
    judgeAlone(settings),
    analystsVote(settings),
    ...(usesModels(settings) ? [{ name: 'rules', settings: onRules(settings) }] : []),
  ];
}

export function withProfile(settings: Settings, profile: Settings['risk']['profile']): Contender {
  return { name: `${profile} risk profile`, settings: { ...settings, risk: { ...settings.risk, profile } } };
}

/** `llm.price` is the configured model's alone. But where it is set, a loopback address may be a proxy that bills. */
function listPrice({ llm }: Settings, backend: ModelBackend, model: string): Price {
  const traits = BACKEND_TRAITS[backend];
  const own = backend === llm.backend;
  const address = (own ? llm.baseUrl : undefined) ?? traits.baseUrl;
  const billed = own && llm.price !== undefined && llm.price.input + llm.price.output > 0;
  const { price } = billed || !address ? traits.defaults(model) : defaultsFor(backend, model, address);
  if (price) return price;
  throw new InputError(
    `--models: the price of ${backend}/${model} is not known, so no budget could hold. Put the model and its llm.price in a settings file, and give that to --against.`,
  );
}

/** Every role on `backend/model`, or on a model of the configured backend, whose address it then keeps. */
export function withModel(settings: Settings, named: string): Contender {
  const { backend: configured, baseUrl, keyName, timeoutSeconds, budget, promptsDir } = settings.llm;
  const prefix = BACKENDS.find((backend) => named.startsWith(`${backend}/`));
  const backend = prefix ?? configured;
  const model = prefix ? named.slice(prefix.length + 1) : named;
  if (backend === 'rules' || model === '') {
    throw new InputError(`--models: write "${named}" as backend/model, such as ollama/deepseek-r1.`);
  }
  const sameModel = backend === configured && model === settings.llm.model;
  const kept = sameModel
    ? settings.llm
    : { ...(backend === configured && { baseUrl, keyName }), price: listPrice(settings, backend, model) };
  const llm = { ...kept, backend, model, timeoutSeconds, budget, promptsDir, roles: {} };
  return { name: `${backend}/${model}`, settings: { ...settings, llm } };
}

/** Another settings file's committee and risk rules, on this one's markets, costs and schedule. */
export function withConfig(settings: Settings, name: string, other: Settings): Contender {
  const { llm, debate, regime, protections, knowledge, scoring, language } = other;
  const risk = { ...other.risk, allocationPct: settings.risk.allocationPct };
  return { name, settings: { ...settings, llm, debate, regime, risk, protections, knowledge, scoring, language } };
}
