import { eventSink } from '../src/adapters/aws/event-sink.js';
import { TribunalError } from '../src/domain/errors.js';
import { watchMarket } from '../src/steps/monitor/watch-market.js';
import { lambdaHandler } from '../src/wiring/lambda.js';
import { withExchange } from '../src/wiring/lambda-exchange.js';

export const handler = lambdaHandler(withExchange, async (context, _event, { bus, telemetry }) => {
  const { reconciled, triggers, health, failures } = await watchMarket(context, eventSink(bus));
  telemetry.recordHealth(health);
  // The silent-monitor alarm counts the passes that end without an error.
  if (failures.length > 0) throw new TribunalError(failures.join('\n'));
  return { reconciled, triggers };
});
