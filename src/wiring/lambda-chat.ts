import { Executions } from '../adapters/aws/executions.js';
import { Functions } from '../adapters/aws/functions.js';
import { triggerSchema } from '../domain/triggers/trigger.js';
import { createFeishuHandler } from './chat-inbound.js';
import type { LambdaHost } from './lambda.js';

export function withFeishu({ core, secrets, site, telemetry }: LambdaHost): ReturnType<typeof createFeishuHandler> {
  const executions = new Executions(site);
  const functions = new Functions(site);
  return createFeishuHandler({
    core,
    secrets,
    log: (line) => telemetry.log.warn(line),
    host: {
      debate: (trigger) => executions.start(triggerSchema.parse(trigger)),
      close: (request) => functions.ask('close-positions', request),
    },
  });
}
