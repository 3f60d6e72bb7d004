import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, request as forward } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { CloudFormationClient, GetTemplateCommand } from '@aws-sdk/client-cloudformation';
import { stringify } from 'yaml';
import { arnOf, callOf, isAllowed } from './iam.js';
import { lambdaService } from './lambdas.js';
import { startMoto } from './moto.js';
import { functionsOf, jobOf, resourcesOf } from './template.js';

export const MACHINE = arnOf('states', 'stateMachine:tribunal');

/**
 * An AWS account on loopback. moto keeps the state and runs CloudFormation, Step Functions and the rule patterns. The
 * endpoint in front of it adds what moto lacks: it runs the functions, holds each to its role, and delivers events.
 */
export async function startCloud() {
  const folder = mkdtempSync(join(tmpdir(), 'tribunal-cloud-'));
  const clock = { shiftMs: 0, now: () => Date.now() + clock.shiftMs };
  const server = createServer((incoming, response) =>
    serve(incoming, response).catch((error) => {
      cloud.faults.push(String(error));
      response.writeHead(500).end();
    }),
  );
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const endpoint = `http://127.0.0.1:${port}`;
  const moto = await startMoto(port);
  const lambdas = lambdaService({ moto, endpoint, folder, clock });
  Object.assign(process.env, {
    AWS_ENDPOINT_URL: endpoint,
    // moto reads a template's bucket from the path only when the address says localhost.
    AWS_ENDPOINT_URL_S3_FOR_CLOUDFORMATION: `http://localhost:${port}`,
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
  });

  const pending = new Set();
  let functions = new Map();
  let routes = [];

  function inBackground(work) {
    const tracked = work.catch((error) => cloud.faults.push(String(error))).finally(() => pending.delete(tracked));
    pending.add(tracked);
  }

  /** moto's rules cannot call a function, so each gets a queue in its function's place. */
  async function adoptDeployment() {
    const { TemplateBody } = await new CloudFormationClient().send(new GetTemplateCommand({ StackName: 'tribunal' }));
    cloud.template = JSON.parse(TemplateBody);
    functions = functionsOf(cloud.template);
    for (const rule of (await moto.call('events', 'ListRules', { EventBusName: 'tribunal' })).Rules) {
      const where = { Rule: rule.Name, EventBusName: 'tribunal' };
      const [target] = (await moto.call('events', 'ListTargetsByRule', where)).Targets;
      if (!target.Arn.includes(':function:')) continue;
      const job = jobOf(target.Arn);
      const { QueueUrl } = await moto.call('sqs', 'CreateQueue', { QueueName: job });
      await moto.call('events', 'PutTargets', { ...where, Targets: [{ Id: target.Id, Arn: arnOf('sqs', job) }] });
      routes = [...routes.filter((route) => route.job !== job), { job, QueueUrl }];
    }
  }

  let delivering = Promise.resolve();
  async function deliverEvents() {
    for (const { job, QueueUrl } of routes) {
      const { Messages = [] } = await moto.call('sqs', 'ReceiveMessage', { QueueUrl, MaxNumberOfMessages: 10 });
      for (const { Body, ReceiptHandle } of Messages) {
        await moto.call('sqs', 'DeleteMessage', { QueueUrl, ReceiptHandle });
        cloud.events.push({ job, event: JSON.parse(Body) });
        await cloud.invoke(job, JSON.parse(Body));
      }
    }
  }

  async function answerInvoke(job, body, incoming, response) {
    const work = cloud.invoke(job, JSON.parse(body));
    if (incoming.headers['x-amz-invocation-type'] === 'Event') {
      inBackground(work);
      return response.writeHead(202).end();
    }
    const { result = null, error } = await work;
    response.writeHead(200, error ? { 'x-amz-function-error': 'Unhandled' } : {}).end(JSON.stringify(error ?? result));
  }

  async function serve(incoming, response) {
    const { url, method, headers } = incoming;
    // The functions' clock is set back, and a date in a reply would make their SDK correct for that and send again.
    response.sendDate = false;
    const body = await buffer(incoming);
    const target = headers['x-amz-target'];
    const caller = /Credential=tribunal-([\w-]+)/.exec(headers.authorization)?.[1];
    const call = caller && { caller, bytes: body.length, replyBytes: 0, ...callOf(target, url, body) };
    if (call) {
      cloud.calls.push(call);
      if (!isAllowed(functions.get(caller).statements, call)) {
        cloud.faults.push(`${caller} may not ${JSON.stringify(call)}`);
        return response.writeHead(400).end('{"__type":"AccessDeniedException"}');
      }
    }
    const scripted = cloud.intercept?.(target);
    if (scripted) return response.end(JSON.stringify(scripted));
    const invoked = /\/functions\/(.+)\/invocations/.exec(decodeURIComponent(url))?.[1];
    if (invoked) return answerInvoke(jobOf(invoked), body, incoming, response);

    const [reply] = await once(forward(moto.url + url, { method, headers, agent: false }).end(body), 'response');
    const answer = await buffer(reply);
    if (call) call.replyBytes = answer.length;
    const form = new URLSearchParams(target ? '' : body.toString('utf8', 0, 4000));
    if (
      /^(ExecuteChangeSet|CreateStack|UpdateStack)$/.test(form.get('Action')) &&
      form.get('StackName') === 'tribunal'
    ) {
      if (reply.statusCode === 200) await adoptDeployment();
      else cloud.faults.push(`moto could not apply the template: ${reply.statusCode}`);
    }
    if (target === 'AWSEvents.PutEvents') {
      delivering = delivering.then(deliverEvents);
      inBackground(delivering);
    }
    const { date: _, ...replyHeaders } = reply.headers;
    response.writeHead(reply.statusCode, replyHeaders).end(answer);
  }

  function run(script, args, { env = {}, input = '' } = {}) {
    return new Promise((settle) => {
      const options = { env: { ...process.env, ...env } };
      const all = ['--import', 'tsx', script, ...args, '--config', cloud.configFile];
      const child = execFile(process.execPath, all, options, (error, stdout, stderr) =>
        settle({ code: error?.code ?? 0, stdout, stderr, json: () => JSON.parse(stdout) }),
      );
      child.stdin.end(input);
    });
  }

  const cloud = {
    moto,
    lambdas,
    clock,
    folder,
    configFile: join(folder, 'config.yaml'),
    /** Every AWS call that a function made, and every event that a rule delivered. */
    calls: [],
    events: [],
    /** Calls that a role refused, and failures of this endpoint. A test ends with none. */
    faults: [],

    configure: (settings) => writeFileSync(cloud.configFile, stringify(settings)),
    deploy: () => run('test/aws/support/roll-out.ts', []),
    npm: (script, args = [], options = {}) => run(`infra/commands/${script}.ts`, args, options),
    tribunal: (...args) => run('src/cli/tribunal.ts', [...args, '--aws', '--data-dir', folder]),
    invoke: (job, event) => lambdas.invoke(functions.get(job), event),

    /** Calls a schedule's target with the schedule's own input, as Scheduler would at `time`. */
    tick(job, time = clock.now()) {
      const { Target } = resourcesOf(cloud.template, 'AWS::Scheduler::Schedule').find(
        ({ Target }) => jobOf(Target.Arn) === job,
      );
      const scheduledTime = `${new Date(time).toISOString().slice(0, 19)}Z`;
      return cloud.invoke(job, JSON.parse(Target.Input.replace('<aws.scheduler.scheduled-time>', scheduledTime)));
    },

    executions: async () =>
      (await moto.call('states', 'ListExecutions', { stateMachineArn: MACHINE, maxResults: 1000 })).executions,

    /** Waits until every event has been delivered and every run has ended. */
    async settle() {
      do {
        await Promise.all(pending);
        await sleep(200);
      } while ((await cloud.executions()).some(({ status }) => status === 'RUNNING') || pending.size > 0);
    },

    async close() {
      await lambdas.close();
      moto.close();
      server.closeAllConnections();
      server.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  return cloud;
}
