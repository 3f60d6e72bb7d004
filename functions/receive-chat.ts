import * as z from 'zod';
import { lambdaHandler } from '../src/wiring/lambda.js';
import { withFeishu } from '../src/wiring/lambda-chat.js';

const urlEvent = z.object({
  headers: z.record(z.string(), z.string()),
  body: z.string().default(''),
  isBase64Encoded: z.boolean(),
});

export const handler = lambdaHandler(withFeishu, async (receive, event) => {
  const { headers, body, isBase64Encoded } = urlEvent.parse(event);
  const answer = await receive({ headers, body: Buffer.from(body, isBase64Encoded ? 'base64' : 'utf8') });
  await answer.finished;
  return { statusCode: answer.status, headers: { 'content-type': 'application/json' }, body: answer.body };
});
