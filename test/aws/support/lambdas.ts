import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { Worker } from 'node:worker_threads';
import { arnOf } from './iam.js';
import { python } from './python.js';

/** A new account's. Lambda would refuse a further call, and the state would retry it; here it waits. */
const CONCURRENCY = 10;

/** Runs the very archives that the deploy uploaded. As in Lambda, an environment serves one call at a time. */
export function lambdaService({ moto, endpoint, folder, clock }) {
  const unpacked = new Map();
  const idle = new Map();
  const workers = [];
  const service = { logs: [], invocations: [] };
  const waiting = [];
  let free = CONCURRENCY;

  async function unpack({ S3Bucket, S3Key }) {
    const archive = join(folder, S3Key);
    await writeFile(archive, await moto.object(S3Bucket, S3Key));
    await promisify(execFile)(python, ['-m', 'zipfile', '-e', archive, `${archive}.d`]);
    return `${archive}.d`;
  }

  async function startWorker({ Code, FunctionName, Handler, Timeout, Environment }) {
    if (!unpacked.has(Code.S3Key)) unpacked.set(Code.S3Key, unpack(Code));
    const root = await unpacked.get(Code.S3Key);
    const variables = Object.entries(Environment?.Variables ?? {}).map(([name, value]) => [
      name,
      value.replace('/var/task', root),
    ]);
    const worker = new Worker('./test/aws/support/sandbox.mjs', {
      stdout: true,
      stderr: true,
      execArgv: [],
      workerData: {
        entry: pathToFileURL(join(root, Handler.replace(/\.\w+$/, '.mjs'))).href,
        name: FunctionName,
        arn: arnOf('lambda', `function:${FunctionName}`),
        timeoutMs: 1000 * Timeout,
        // The key id tells the endpoint whose role to check.
        env: { ...Object.fromEntries(variables), AWS_ENDPOINT_URL: endpoint, AWS_ACCESS_KEY_ID: FunctionName },
      },
    });
    for (const output of [worker.stdout, worker.stderr])
      createInterface(output).on('line', (line) => service.logs.push(line));
    workers.push(worker);
    return worker;
  }

  return Object.assign(service, {
    async invoke(definition, event) {
      const pool = idle.get(definition.Code.S3Key) ?? [];
      idle.set(definition.Code.S3Key, pool);
      if (--free < 0) await new Promise((resume) => waiting.push(resume));
      try {
        const worker = pool.pop() ?? (await startWorker(definition));
        worker.postMessage({ event, shift: clock.shiftMs });
        const [outcome] = await once(worker, 'message');
        pool.push(worker);
        service.invocations.push({ name: definition.FunctionName, event, ...outcome });
        return outcome;
      } finally {
        free++;
        waiting.shift()?.();
      }
    },
    close: () => Promise.all(workers.map((worker) => worker.terminate())),
  });
}
