import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ENINotReadyException, ResourceNotReadyException } from '@aws-sdk/client-lambda';
import { Validations } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { buildApp } from '../../infra/build-app.js';
import { parseSettings } from '../../src/config/parse-settings.js';
import definition from '../../statemachines/debate.asl.json';
import { eventsCall, isAllowed, secretsCall, tableCall } from './support/iam.js';
import { python } from './support/python.js';
import { functionsOf, jobOf, resourcesOf } from './support/template.js';

const run = promisify(execFile);
const folder = mkdtempSync(join(tmpdir(), 'tribunal-synth-'));
const KEY_HOLDERS = ['check-exchange', 'close-positions', 'execute', 'open', 'watch-market'];

const EVERYTHING_ON = {
  symbols: Array.from({ length: 50 }, (_, index) => `COIN${index}/USDT`),
  capital: 5000,
  exchange: { mode: 'live' },
  llm: {
    backend: 'compatible',
    model: 'm',
    baseUrl: 'https://models.example.com/v1',
    price: { input: 1, output: 1 },
    promptsDir: folder,
  },
  schedule: { cron: '0 9 1 * MON', timezone: 'europe/london' },
  chat: { feishu: { chatId: 'oc_1', members: [{ id: 'ou_1', name: 'Ana', can: ['command'] }] } },
  aws: { region: 'eu-west-1', alarmEmail: 'alarms@example.com', fixedIp: true },
};

function readAssembly(name) {
  const read = (file) => JSON.parse(readFileSync(join(folder, name, file), 'utf8'));
  const template = read('tribunal.template.json');
  const functions = functionsOf(template);
  const bundleOf = (job) => join(folder, name, `asset.${functions.get(job).Code.S3Key.replace('.zip', '')}`);
  return { read, template, functions, bundleOf };
}

let plain;
let full;

beforeAll(async () => {
  const synth = 'umask 077 && npm run synth -- -o "$0" --config "$1"';
  await run('sh', ['-c', synth, join(folder, 'plain'), empty()], {
    env: { ...process.env, CDK_DEFAULT_REGION: 'eu-central-1' },
  });
  writeFileSync(join(folder, 'judge.md'), 'You are the judge, in my own words.');
  const app = await buildApp(parseSettings(EVERYTHING_ON), join(folder, 'full'));
  Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
  app.synth();
  [plain, full] = ['plain', 'full'].map(readAssembly);
});

afterAll(() => rmSync(folder, { recursive: true, force: true }));

/** Stands in for no settings at all, so that a developer's own config.yaml is not read. */
function empty() {
  writeFileSync(join(folder, 'empty.yaml'), '');
  return join(folder, 'empty.yaml');
}

describe('synthesis', () => {
  it('needs no settings, and takes its region from CDK_DEFAULT_REGION', () => {
    expect(plain.read('manifest.json').artifacts.tribunal.environment).toBe('aws://unknown-account/eu-central-1');
    expect(resourcesOf(plain.template, 'AWS::Scheduler::Schedule')[0]).toMatchObject({
      ScheduleExpression: 'cron(0 8,12,16,20 * * ? *)',
      ScheduleExpressionTimezone: 'Asia/Shanghai',
    });
  });

  it("gives the same template through the CDK's own command", async () => {
    const env = { ...process.env, AWS_REGION: 'eu-central-1', TRIBUNAL_CONFIG: empty() };
    await run('npx', ['cdk', 'synth', '--quiet', '--no-ec2creds', '-o', join(folder, 'cli')], { env });
    expect([...readAssembly('cli').functions]).toMatchObject(
      [...plain.functions.keys()].map((job) => [job, { Runtime: 'nodejs24.x' }]),
    );
  });

  it('gives every file in functions/ a bundle that can be imported', async () => {
    expect([...full.functions.keys()].sort()).toEqual(
      readdirSync('functions')
        .map((file) => file.replace('.ts', ''))
        .sort(),
    );
    const script = 'for (const file of process.argv.slice(1)) console.log(typeof (await import(file)).handler)';
    const entries = [...full.functions.keys()].map((job) => join(full.bundleOf(job), 'index.mjs'));
    const { stdout } = await run(process.execPath, ['--input-type=module', '-e', script, ...entries]);
    expect(stdout).toBe('function\n'.repeat(entries.length));
  });

  // AWS: the runtime is not the owner of a package's files, and needs them to be 644.
  it('lets Lambda read every file, whatever the umask', () => {
    const files = [...plain.functions.keys()]
      .flatMap((job) => readdirSync(plain.bundleOf(job), { recursive: true, withFileTypes: true }))
      .filter((entry) => entry.isFile());
    const modes = files.map(({ parentPath, name }) => (statSync(join(parentPath, name)).mode & 0o777).toString(8));
    expect([...new Set(modes)]).toEqual(['644']);
  });

  it('bundles ccxt only where prices are read, and the model client only where a model is asked', () => {
    const code = (job) => join(full.bundleOf(job), 'dist/lib/handler.mjs');
    const jobs = [...full.functions.keys()].sort();
    expect(jobs.filter((job) => statSync(code(job)).size > 2e6)).toEqual(
      [...KEY_HOLDERS, 'collect-guests', 'detect-regime', 'start-window'].sort(),
    );
    expect(jobs.filter((job) => readFileSync(code(job), 'utf8').includes('X-Stainless'))).toEqual([
      'analyse',
      'argue',
      'judge',
      'revise',
    ]);
  });

  it("ships the user's prompts, and not their path", () => {
    expect(readFileSync(join(full.bundleOf('judge'), 'prompts/judge.md'), 'utf8')).toContain('my own words');
    expect(readFileSync(join(full.bundleOf('judge'), 'settings.json'), 'utf8')).not.toContain(folder);
  });

  it('passes cdk-nag', () => {
    expect(full.read('validation-report.json').pluginReports.flatMap(({ violations }) => violations)).toEqual([]);
  });

  it('passes cfn-lint', async () => {
    const templates = ['plain/tribunal', 'full/tribunal', 'full/tribunal-state'].map((name) =>
      join(folder, `${name}.template.json`),
    );
    const lint = 'import sys; from cfnlint.runner import main; sys.exit(main())';
    // W3005: the CDK names a dependency that a reference already implies, which is harmless.
    const linting = run(python, ['-c', lint, '--ignore-checks', 'W3005', '--', ...templates]);
    expect(await linting.catch(({ code, stdout }) => ({ code, stdout }))).toEqual({ stdout: '', stderr: '' });
  });
});

describe('the stacks', () => {
  it('keep the table apart, retained and recoverable', () => {
    const [table] = Object.values(plain.read('tribunal-state.template.json').Resources);
    expect(table).toMatchObject({
      DeletionPolicy: 'Retain',
      Properties: {
        DeletionProtectionEnabled: true,
        PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
      },
    });
    expect(resourcesOf(plain.template, 'AWS::DynamoDB::Table')).toEqual([]);
  });

  it('have no public endpoint and no network by default', () => {
    expect(Object.values(plain.template.Resources).filter(({ Type }) => /ApiGateway|::Url|EC2/.test(Type))).toEqual([]);
  });

  it('send the key holders alone through one fixed address', () => {
    expect(
      [...full.functions]
        .filter(([, { VpcConfig }]) => VpcConfig)
        .map(([job]) => job)
        .sort(),
    ).toEqual(KEY_HOLDERS);
    expect(resourcesOf(full.template, 'AWS::EC2::NatGateway')).toHaveLength(1);
  });

  // AWS: a function in a VPC that is idle for 14 days loses its unused interface, and its next invocation fails.
  it('leave no function in that network idle, and give them one interface', async () => {
    const schedules = resourcesOf(full.template, 'AWS::Scheduler::Schedule').filter(({ ScheduleExpression }) =>
      /^rate\(1 (minute|day)\)$/.test(ScheduleExpression),
    );
    const inputs = new Map(schedules.map(({ Target }) => [jobOf(Target.Arn), Target.Input]));
    expect([...inputs.keys()]).toEqual(expect.arrayContaining(KEY_HOLDERS));
    expect(new Set(KEY_HOLDERS.flatMap((job) => full.functions.get(job).VpcConfig.SecurityGroupIds)).size).toBe(1);
    expect(resourcesOf(plain.template, 'AWS::Scheduler::Schedule')).toHaveLength(3);

    // Without an invocation to read the account from, a handler that did any work would throw.
    const script = 'console.log(await (await import(process.argv[1])).handler(JSON.parse(process.argv[2])))';
    for (const job of KEY_HOLDERS.filter((job) => job !== 'watch-market')) {
      const args = ['--input-type=module', '-e', script, join(full.bundleOf(job), 'index.mjs'), inputs.get(job)];
      expect((await run(process.execPath, args)).stdout, job).toBe('null\n');
    }
  });

  it('wait for a task in that network whose interface is not ready', () => {
    for (const state of ['Open', 'Execute']) {
      expect(definition.States[state].Retry[0].ErrorEquals).toEqual(
        expect.arrayContaining([ResourceNotReadyException, ENINotReadyException].map(({ name }) => `Lambda.${name}`)),
      );
    }
  });

  it('spell the zone as Scheduler wants it', () => {
    expect(resourcesOf(full.template, 'AWS::Scheduler::Schedule')[0].ScheduleExpressionTimezone).toBe('Europe/London');
  });

  it('look for ten silent minutes one by one', () => {
    expect(resourcesOf(plain.template, 'AWS::CloudWatch::Alarm')).toContainEqual(
      expect.objectContaining({
        MetricName: 'Errors',
        Period: 60,
        EvaluationPeriods: 10,
        TreatMissingData: 'breaching',
      }),
    );
  });

  it('email each alarm, and the runbook has a section for it', () => {
    const [{ TopicArn, Endpoint }] = resourcesOf(full.template, 'AWS::SNS::Subscription');
    const alarms = resourcesOf(full.template, 'AWS::CloudWatch::Alarm');
    const sections = [...readFileSync('docs/runbook.md', 'utf8').matchAll(/^### (.+)/gm)].map(
      ([, title]) => `tribunal-${title}`,
    );
    expect(Endpoint).toBe('alarms@example.com');
    expect(alarms.map(({ AlarmName }) => AlarmName).sort()).toEqual(sections.sort());
    expect(alarms.map(({ AlarmActions }) => AlarmActions)).toEqual(Array(9).fill([TopicArn]));
  });
});

describe('the roles', () => {
  const whoMay = (call) =>
    [...plain.functions]
      .filter(([, { statements }]) => isAllowed(statements, inRegion(call)))
      .map(([job]) => job)
      .sort();
  const inRegion = (call) => ({
    ...call,
    resource: call.resource.replace(
      'ap-northeast-1',
      call.action.startsWith('events') ? 'ap-northeast-1' : 'eu-central-1',
    ),
  });
  const partition = (collection) => [`abcd1234#binance#spot#live#${collection}`];

  it('give each secret to the functions that use it', () => {
    expect(whoMay(secretsCall('/tribunal/exchange'))).toEqual(KEY_HOLDERS);
    expect(whoMay(secretsCall('/tribunal/models'))).toEqual(['analyse', 'argue', 'judge', 'revise']);
    expect(whoMay(secretsCall('/tribunal/feeds'))).toEqual(['detect-regime', 'watch-news']);
    expect(whoMay(secretsCall('/tribunal/chat'))).toEqual(['notify']);
    expect(whoMay(secretsCall('/tribunal'))).toEqual([]);
  });

  it.each(['feed', 'part-survey', 'part-sentiment', 'part-verdict', 'decision', 'call', 'chat-answers'])(
    'keep the %s items from the key holders',
    (collection) => {
      for (const operation of ['GetItem', 'BatchGetItem', 'Query']) {
        const readers = whoMay(tableCall(operation, [...partition('account'), ...partition(collection)]));
        expect(readers).toContain('record');
        expect(readers.filter((job) => KEY_HOLDERS.includes(job))).toEqual([]);
      }
    },
  );

  it('let no function that talks to a model write the ledger or an order, and none scan the table', () => {
    expect(whoMay(tableCall('PutItem', partition('part-plan')))).toEqual(['execute', 'gate']);
    expect(whoMay(tableCall('PutItem', partition('account')))).toEqual([
      'close-positions',
      'detect-regime',
      'execute',
      'open',
      'record',
      'watch-market',
    ]);
    expect(whoMay(tableCall('Scan', []))).toEqual([]);
  });

  it('let a Signal sender put no other event', () => {
    const [{ PolicyDocument }] = resourcesOf(plain.template, 'AWS::IAM::ManagedPolicy');
    expect(isAllowed(PolicyDocument.Statement, eventsCall(['Signal']))).toBe(true);
    expect(isAllowed(PolicyDocument.Statement, eventsCall(['Signal', 'Notices']))).toBe(false);
  });

  // The runs in the other files are held to the roles call by call. This covers the paths that they do not take.
  it('allow a key holder every collection that its code names', () => {
    for (const job of KEY_HOLDERS) {
      const code = readFileSync(join(plain.bundleOf(job), 'dist/lib/handler.mjs'), 'utf8');
      const named = [...code.matchAll(/\{name:"([a-z-]+)",format:\d/g)].map(([, name]) => name);
      expect(named).toContain('id');
      // The basket only tells an entry which symbols share the account.
      const needed = (name) => tableCall(name === 'basket' ? 'GetItem' : 'PutItem', partition(name));
      expect(
        named.filter((name) => !whoMay(needed(name)).includes(job)),
        job,
      ).toEqual([]);
    }
  });
});
