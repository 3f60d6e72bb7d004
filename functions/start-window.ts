import * as z from 'zod';
import { startWindow } from '../src/steps/monitor/windows.js';
import { lambdaHandler } from '../src/wiring/lambda.js';
import { withExecutions } from '../src/wiring/lambda-executions.js';

const tick = z.object({ scheduledTime: z.iso.datetime({ offset: true }) });

export const handler = lambdaHandler(withExecutions, async ({ core, executions }, event) => ({
  started: await startWindow(core, executions, Date.parse(tick.parse(event).scheduledTime)),
}));
