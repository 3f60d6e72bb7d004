import { createHash } from 'node:crypto';

/** Each group of secrets has its own path, so that a role can be given one and not the others. */
export const SECRET_GROUPS = ['exchange', 'models', 'feeds', 'chat', 'inbound'] as const;
export type SecretGroup = (typeof SECRET_GROUPS)[number];

/** Tells a function which group is its own. */
export const SECRETS_VARIABLE = 'TRIBUNAL_SECRETS';

/** The settings, in each function's bundle. */
export const SETTINGS_FILE = 'settings.json';

/** A call that only keeps a function from being idle. Its handler does nothing. */
export const WAKE_EVENT = { wake: true } as const;

export const EVENT_SOURCE = 'tribunal';

/** Each event's `detail-type`. The monitors' are listed by the trigger that they become. */
export const EVENT_TYPES = {
  notices: 'Notices',
  signal: 'Signal',
  monitor: {
    price_deviation: 'PriceDeviation',
    price_spike: 'PriceSpike',
    major_news: 'MajorNews',
    review_due: 'ReviewDue',
  },
} as const;

export const METRIC_NAMESPACE = 'Tribunal';

/** The key of the template's metadata under which the deployed settings are kept. */
export const SETTINGS_METADATA = 'TribunalSettings';

/** One installation. The stack, table, bus and state machine all bear its name. */
export interface Site {
  name: string;
  partition: string;
  region: string;
  account: string;
}

/** From the ARN of any of its resources. */
export function siteOf(name: string, arn: string): Site {
  const [, partition = '', , region = '', account = ''] = arn.split(':');
  return { name, partition, region, account };
}

export function stateStackName(name: string): string {
  return `${name}-state`;
}

export function functionName(name: string, job: string): string {
  return `${name}-${job}`;
}

export function secretsPath(name: string, group: SecretGroup): string {
  return `/${name}/${group}`;
}

export function stateMachineArn({ name, partition, region, account }: Site): string {
  return `arn:${partition}:states:${region}:${account}:stateMachine:${name}`;
}

/** Step Functions refuses a name it has seen, which stops a repeated delivery before it costs anything. */
export function executionName(key: string): string {
  const digest = createHash('sha256').update(key).digest('hex');
  return `${key.replace(/[^A-Za-z\d]+/g, '-').slice(0, 63)}-${digest.slice(0, 16)}`;
}
