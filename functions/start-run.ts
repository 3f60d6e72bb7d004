import * as z from 'zod';
import { triggerSchema } from '../src/domain/triggers/trigger.js';
import { lambdaHandler } from '../src/wiring/lambda.js';
import { withExecutions } from '../src/wiring/lambda-executions.js';

const monitorEvent = z.object({ detail: triggerSchema.required({ key: true }) });

export const handler = lambdaHandler(withExecutions, async ({ executions }, event) => ({
  execution: await executions.start(monitorEvent.parse(event).detail),
}));
