import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { python } from './python.js';

export const REGION = 'ap-northeast-1';
export const ACCOUNT = '123456789012';

const TARGETS = { events: 'AWSEvents', sqs: 'AmazonSQS', states: 'AWSStepFunctions', dynamodb: 'DynamoDB_20120810' };

/** moto picks the service and the region from this header, and checks no signature. */
const authorization = (service) =>
  `AWS4-HMAC-SHA256 Credential=test/20270101/${REGION}/${service}/aws4_request, SignedHeaders=host, Signature=0`;

/** `taskPort` is where its Step Functions sends the calls of a Task state. */
export async function startMoto(taskPort) {
  const child = spawn(python, ['-W', 'ignore', 'test/aws/support/launch-moto.py'], {
    env: { ...process.env, MOTO_PORT: String(taskPort), MOTO_IAM_LOAD_MANAGED_POLICIES: 'true', TZ: 'UTC' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const [port] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    once(child, 'exit').then(() => Promise.reject(new Error('moto did not start.'))),
  ]);
  const url = `http://127.0.0.1:${port}`;
  const send = async (path, request) => {
    const response = await fetch(url + path, request);
    if (!response.ok) throw new Error(`moto answered ${response.status}: ${(await response.text()).slice(0, 500)}`);
    return response;
  };
  const config = { stepfunctions: { execute_state_machine: true }, lambda: { use_docker: false } };
  await send('/moto-api/config', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(config),
  });

  return {
    url,
    async call(service, action, input) {
      const headers = {
        authorization: authorization(service),
        'content-type': 'application/x-amz-json-1.0',
        'x-amz-target': `${TARGETS[service]}.${action}`,
      };
      return JSON.parse(
        (await (await send('/', { method: 'POST', headers, body: JSON.stringify(input) })).text()) || '{}',
      );
    },
    async object(bucket, key) {
      return Buffer.from(
        await (await send(`/${bucket}/${key}`, { headers: { authorization: authorization('s3') } })).arrayBuffer(),
      );
    },
    close: () => child.stdin.end(),
  };
}
