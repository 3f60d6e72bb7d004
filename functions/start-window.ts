import * as z from 'zod';
import { startWindow } from '../src/steps/monitor/windows.js';
import { lambdaHandler } from '../src/wiring/lambda.js';
import { withExecutions } from '../src/wiring/lambda-executions.js';
import { withMarket } from '../src/wiring/lambda-market.js';

const tick = z.object({ scheduledTime: z.iso.datetime({ offset: true }) });

export const handler = lambdaHandler(
  (host) => ({ context: withMarket(host), sink: withExecutions(host).executions }),
  async ({ context, sink }, event) => ({
    started: await startWindow(context, sink, Date.parse(tick.parse(event).scheduledTime)),
  }),
);
