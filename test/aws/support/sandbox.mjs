// One Lambda execution environment: it loads a deployed bundle, and answers as the Node runtime does.
import { readFileSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';

await import(`data:text/javascript,${encodeURIComponent(readFileSync('test/support/offline.ts', 'utf8'))}`);
Object.assign(process.env, workerData.env);

let shiftMs = 0;
const realNow = Date.now;
Date.now = () => realNow() + shiftMs;

const { handler } = await import(workerData.entry);

parentPort.on('message', async ({ event, shift }) => {
  shiftMs = shift;
  const endsAt = Date.now() + workerData.timeoutMs;
  const invocation = {
    functionName: workerData.name,
    invokedFunctionArn: workerData.arn,
    awsRequestId: crypto.randomUUID(),
    getRemainingTimeInMillis: () => endsAt - Date.now(),
  };
  try {
    parentPort.postMessage({ result: await handler(event, invocation) });
  } catch (error) {
    parentPort.postMessage({ error: { errorType: error.name, errorMessage: error.message, trace: [] } });
  }
});
