import * as z from 'zod';
import { acceptSignal } from '../src/steps/monitor/accept-signal.js';
import { lambdaHandler } from '../src/wiring/lambda.js';
import { withExecutions } from '../src/wiring/lambda-executions.js';

const signalEvent = z.object({ id: z.string(), source: z.string(), detail: z.unknown() });

export const handler = lambdaHandler(withExecutions, async ({ core, executions }, event) => ({
  accepted: await acceptSignal(core, executions, signalEvent.parse(event)),
}));
