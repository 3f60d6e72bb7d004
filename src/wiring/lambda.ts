import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Context as Invocation } from 'aws-lambda';
import { EventBus } from '../adapters/aws/event-bus.js';
import { eventNotifier } from '../adapters/aws/event-notifier.js';
import {
  SECRETS_VARIABLE,
  SETTINGS_FILE,
  type SecretGroup,
  type Site,
  siteOf,
  WAKE_EVENT,
} from '../adapters/aws/names.js';
import { Parameters } from '../adapters/aws/parameters.js';
import { Telemetry } from '../adapters/aws/telemetry.js';
import { systemClock } from '../adapters/clock/clocks.js';
import { openTable } from '../adapters/dynamodb/table.js';
import { packagePath } from '../config/package-path.js';
import { messageOf } from '../domain/errors.js';
import type { Settings } from '../domain/settings/settings.js';
import { isRecent, MINUTE_MS } from '../domain/time.js';
import type { Notifier } from '../ports/notifier.js';
import type { Secrets } from '../ports/secrets.js';
import type { Core } from '../steps/context.js';
import { accountKeyOf, createCore, installationOf } from './core.js';

/** A changed secret is in use this soon, with no deploy. */
const SECRETS_LIFE_MS = 5 * MINUTE_MS;
/** A function about to be cut off hands over its notices this long before. */
const LAST_CALL_MS = 4000;

/** What every function has. `secrets` holds only the group that its role may read. */
export interface LambdaHost {
  core: Core;
  secrets: Secrets;
  site: Site;
  bus: EventBus;
  telemetry: Telemetry;
}

export type Handler<Result> = (event: unknown, invocation: Invocation) => Promise<Result | null>;

async function openHost({ invokedFunctionArn }: Invocation): Promise<Omit<LambdaHost, 'secrets'>> {
  // The deploy checked these settings and wrote them beside this very code.
  const settings: Settings = JSON.parse(readFileSync(packagePath(SETTINGS_FILE), 'utf8'));
  const site = siteOf(settings.aws.name, invokedFunctionArn);
  const telemetry = new Telemetry(site.name);
  const bus = new EventBus(site);
  const table = openTable(site.name, site.region);
  const installation = await installationOf(table);
  const accountKey = accountKeyOf(installation, settings.exchange);
  const store = table.storeFor(accountKey);
  const chat = eventNotifier(bus, store, (line) => telemetry.log.warn(line));
  const notifier: Notifier = {
    ...chat,
    notify(notice) {
      telemetry.record(notice);
      chat.notify(notice);
    },
  };
  const core = createCore({ settings, installation, accountKey, store, clock: systemClock, notifier });
  return { core, site, bus, telemetry };
}

async function readSecrets({ site, core }: Omit<LambdaHost, 'secrets'>): Promise<Secrets> {
  const group = process.env[SECRETS_VARIABLE] as SecretGroup | undefined;
  if (!group || (group === 'exchange' && core.settings.exchange.mode === 'paper')) return {};
  return new Parameters(site).read(group);
}

/** A Lambda handler around one step. `wire` adds the step's ports, which are kept from one call to the next. */
export function lambdaHandler<Needs, Result>(
  wire: (host: LambdaHost) => Needs | Promise<Needs>,
  step: (needs: Needs, event: unknown, host: LambdaHost) => Promise<Result>,
): Handler<Result> {
  let base: Omit<LambdaHost, 'secrets'> | undefined;
  let ready: { host: LambdaHost; needs: Needs; at: number } | undefined;

  async function prepare(opened: Omit<LambdaHost, 'secrets'>): Promise<NonNullable<typeof ready>> {
    const old = ready;
    if (old && isRecent(old.at, Date.now(), SECRETS_LIFE_MS)) return old;
    const secrets = await readSecrets(opened).catch((error: unknown) => {
      // The keys at hand still look after the stops while the secret store is away.
      if (!old) throw error;
      opened.telemetry.log.warn(`The secrets could not be read again: ${messageOf(error)}`);
      return old.host.secrets;
    });
    if (old && JSON.stringify(secrets) === JSON.stringify(old.host.secrets)) return { ...old, at: Date.now() };
    const host = { ...opened, secrets };
    return { host, needs: await wire(host), at: Date.now() };
  }

  return async (event, invocation) => {
    if (isDeepStrictEqual(event, WAKE_EVENT)) return null;
    base ??= await openHost(invocation);
    const { core, telemetry } = base;
    telemetry.begin(invocation, event);
    const lastCall = setTimeout(core.notifier.flush, invocation.getRemainingTimeInMillis() - LAST_CALL_MS);
    try {
      ready = await prepare(base);
      const result = await step(ready.needs, event, ready.host);
      telemetry.finish(result);
      return result;
    } catch (error) {
      telemetry.log.error(messageOf(error), { errorType: (error as Error).name });
      throw error;
    } finally {
      clearTimeout(lastCall);
      await core.notifier.flush();
    }
  };
}

export function withCore({ core }: LambdaHost): Core {
  return core;
}
