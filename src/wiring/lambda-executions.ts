import { Executions } from '../adapters/aws/executions.js';
import type { Core } from '../steps/context.js';
import type { LambdaHost } from './lambda.js';

export function withExecutions({ core, site }: LambdaHost): { core: Core; executions: Executions } {
  return { core, executions: new Executions(site) };
}
