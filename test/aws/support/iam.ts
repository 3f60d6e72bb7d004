import { ACCOUNT, REGION } from './moto.js';

export const arnOf = (service, resource) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;

const like = (pattern, value) =>
  new RegExp(`^${pattern.replace(/[.+^${}()|[\]\\]/g, '\\$&').replaceAll('*', '.*')}$`).test(value);
const anyLike = (patterns, value) => [patterns].flat().some((pattern) => like(pattern, value));

const OPERATORS = {
  'ForAllValues:StringLike': (allowed, values) => values.every((value) => anyLike(allowed, value)),
  'ForAnyValue:StringLike': (allowed, values) => values.some((value) => anyLike(allowed, value)),
  'ForAllValues:StringEquals': (allowed, values) => values.every((value) => allowed.includes(value)),
};

/** IAM's rule for one identity: a matching Deny wins, and otherwise a matching Allow is needed. */
export function isAllowed(statements, { action, resource, keys = {} }) {
  const matching = statements.filter(
    ({ Action, Resource, Condition = {} }) =>
      anyLike(Action, action) &&
      anyLike(Resource, resource) &&
      Object.entries(Condition).every(([operator, tests]) =>
        Object.entries(tests).every(([key, allowed]) => OPERATORS[operator](allowed, keys[key] ?? [])),
      ),
  );
  return matching.length > 0 && matching.every(({ Effect }) => Effect === 'Allow');
}

export const tableCall = (operation, partitions, table = 'tribunal') => ({
  action: `dynamodb:${operation}`,
  resource: arnOf('dynamodb', `table/${table}`),
  keys: { 'dynamodb:LeadingKeys': partitions },
});

export const secretsCall = (path, operation = 'GetParametersByPath') => ({
  action: `ssm:${operation}`,
  resource: arnOf('ssm', `parameter${path}`),
});

export const eventsCall = (types, bus = 'tribunal') => ({
  action: 'events:PutEvents',
  resource: arnOf('events', `event-bus/${bus}`),
  keys: { 'events:detail-type': types },
});

/** What IAM would be asked about a request of the SDK. One that is not known here matches no statement. */
export function callOf(target = '', path, body) {
  const invoked = /\/functions\/(.+)\/invocations/.exec(path)?.[1];
  if (invoked) return { action: 'lambda:InvokeFunction', resource: arnOf('lambda', `function:${invoked}`) };
  const [service, operation] = target.split('.');
  const input = target ? JSON.parse(body) : {};
  if (service.startsWith('DynamoDB')) {
    const [table, batch] = Object.entries(input.RequestItems ?? {})[0] ?? [input.TableName];
    const keys = batch?.Keys ?? [input.Key ?? input.Item ?? { pk: input.ExpressionAttributeValues?.[':pk'] }];
    return tableCall(
      operation,
      keys.map(({ pk }) => pk?.S),
      table,
    );
  }
  if (service === 'AmazonSSM') return secretsCall(input.Path ?? input.Name, operation);
  if (operation === 'PutEvents')
    return eventsCall(
      input.Entries.map((entry) => entry.DetailType),
      input.Entries[0].EventBusName,
    );
  if (service === 'AWSStepFunctions') return { action: `states:${operation}`, resource: input.stateMachineArn };
  return { action: target || path, resource: '' };
}
