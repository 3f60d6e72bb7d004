import { closePositions, closeRequestSchema } from '../src/steps/trading/close-positions.js';
import { lambdaHandler } from '../src/wiring/lambda.js';
import { withExchange } from '../src/wiring/lambda-exchange.js';

export const handler = lambdaHandler(withExchange, (context, event) =>
  closePositions(context, closeRequestSchema.parse(event)),
);
