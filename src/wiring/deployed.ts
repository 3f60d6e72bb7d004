import { EventBus } from '../adapters/aws/event-bus.js';
import { eventNotifier } from '../adapters/aws/event-notifier.js';
import { Executions } from '../adapters/aws/executions.js';
import { explainFailure } from '../adapters/aws/explain-failure.js';
import { Functions } from '../adapters/aws/functions.js';
import { type Site, siteOf } from '../adapters/aws/names.js';
import { resolveRegion, Stacks } from '../adapters/aws/stacks.js';
import { systemClock } from '../adapters/clock/clocks.js';
import { openTable } from '../adapters/dynamodb/table.js';
import { parseSettings } from '../config/parse-settings.js';
import { InputError, messageOf, TribunalError } from '../domain/errors.js';
import { type Decision, decisionKey } from '../domain/records/decision.js';
import type { Settings } from '../domain/settings/settings.js';
import type { Trigger } from '../domain/triggers/trigger.js';
import { DECISIONS } from '../ports/collections.js';
import type { Table } from '../ports/store.js';
import type { Core } from '../steps/context.js';
import { admit, parseTrigger } from '../steps/cycle/admit.js';
import type { CloseReport, CloseRequest } from '../steps/trading/close-positions.js';
import { accountKeyOf, createCore, installationOf } from './core.js';
import type { checkExchange } from './exchange.js';

const POLL_MS = 1000;

class NotDeployedError extends InputError {}

type Checks = Awaited<ReturnType<typeof checkExchange>>;

/** The deployed account. Its `settings` are those it was deployed with, whatever the local file says today. */
export interface Deployed extends Core {
  site: Site;
  table: Table;
  outputs: Record<string, string | undefined>;
  /** Starts a run and returns its execution's ARN. */
  trigger(trigger: Trigger): Promise<string>;
  /** Waits for the run to end. */
  decisionOf(execution: string): Promise<Decision>;
  closePositions(request: CloseRequest): Promise<CloseReport>;
  checkExchange(): Promise<Checks>;
  close(): Promise<void>;
}

async function awaitDecision(core: Core, executions: Executions, arn: string): Promise<Decision> {
  let execution = await executions.describe(arn);
  while (execution.status === 'RUNNING') {
    await core.clock.sleep(POLL_MS);
    execution = await executions.describe(arn);
  }
  // Asked under the execution's own name, this gives the id that the run got.
  const { opening } = await admit(core, parseTrigger(JSON.parse(execution.input ?? '{}')), execution.name ?? '');
  const decision = await core.store.get(DECISIONS, decisionKey(opening.id));
  if (decision) return decision.value;
  throw new TribunalError(
    `The run ended ${execution.status} with no record. Its history in Step Functions says why: ${arn}`,
  );
}

/** Null when the stack does not exist. Only `aws.name` and `aws.region` of the local settings count. */
export async function findDeployed({
  name,
  region,
}: Pick<Settings['aws'], 'name' | 'region'>): Promise<Deployed | null> {
  const stacks = new Stacks(await resolveRegion(region));
  const stack = await stacks.findDeployed(name);
  if (!stack) return null;
  const settings = parseSettings(await stacks.settingsOf(name), 'The deployed settings');
  const site = siteOf(name, stack.StackId ?? '');
  const table = openTable(name, site.region);
  const installation = await installationOf(table);
  const accountKey = accountKeyOf(installation, settings.exchange);
  const store = table.storeFor(accountKey);
  const notifier = eventNotifier(new EventBus(site), store, console.warn);
  const core = createCore({ settings, installation, accountKey, store, clock: systemClock, notifier });
  const executions = new Executions(site);
  const functions = new Functions(site);
  return {
    ...core,
    site,
    table,
    outputs: Object.fromEntries((stack.Outputs ?? []).map(({ OutputKey, OutputValue }) => [OutputKey, OutputValue])),
    trigger: (trigger) => executions.start(trigger).catch(explainFailure),
    decisionOf: (arn) => awaitDecision(core, executions, arn).catch(explainFailure),
    closePositions: (request) => functions.call<CloseReport>('close-positions', request).catch(explainFailure),
    checkExchange: () => functions.call<Checks>('check-exchange', {}).catch(explainFailure),
    async close() {
      await notifier.flush();
      await table.close();
    },
  };
}

export async function openDeployed({ settings }: { settings: Settings }): Promise<Deployed> {
  const deployed = await findDeployed(settings.aws).catch(explainFailure);
  if (deployed) return deployed;
  const where = `${settings.aws.name} in ${await resolveRegion(settings.aws.region)}`;
  throw new NotDeployedError(`There is no stack ${where}. Run \`npm run deploy\`, or correct aws.name and aws.region.`);
}

/** For `doctor`: whether the stack can be reached, and what the exchange says to it. Never throws. */
export async function probeAws(config: { settings: Settings }): Promise<Checks> {
  let deployed: Deployed | undefined;
  try {
    deployed = await openDeployed(config);
    const { name, region } = deployed.site;
    const checks = (await deployed.checkExchange()).map((check) => ({ ...check, name: `${check.name}, from AWS` }));
    return [{ name: 'AWS', status: 'ok', detail: `${name} is deployed in ${region}.` }, ...checks];
  } catch (error) {
    return [{ name: 'AWS', status: error instanceof NotDeployedError ? 'warn' : 'fail', detail: messageOf(error) }];
  } finally {
    await deployed?.close();
  }
}
