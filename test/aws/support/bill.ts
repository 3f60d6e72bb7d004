import { functionsOf, jobOf, resourcesOf } from './template.js';

/** List prices in us-east-1, in US dollars, with no free allowance. */
const PRICES = {
  lambdaCall: 0.2e-6,
  gbSecond: 0.0000133334,
  readUnit: 0.125e-6,
  writeUnit: 0.625e-6,
  transition: 0.000025,
  eventOrTick: 1e-6,
  logGb: 0.5,
  alarm: 0.1,
  dashboard: 3,
  metricMonth: 0.3,
};

const DAYS = 30;

/** Time on AWS cannot be measured here, so these are assumptions. A model function mostly waits for its reply. */
const SECONDS = { 'watch-market': 1.5, 'watch-news': 0.5, analyse: 20, argue: 20, judge: 30, other: 3 };
/** Lambda's own START, END and REPORT lines. */
const PLATFORM_LOG_BYTES = 300;

/** Counts what `work` makes the deployed account do. */
export async function count(cloud, work) {
  const { calls, lambdas } = cloud;
  const before = [calls.length, lambdas.invocations.length, lambdas.logs.length];
  const known = new Set((await cloud.executions()).map(({ name }) => name));
  await work();
  await cloud.settle();
  const made = calls.slice(before[0]);
  const jobs = lambdas.invocations.slice(before[1]).map(({ name }) => jobOf(name));
  const sum = (pattern, units) =>
    made.filter(({ action }) => pattern.test(action)).reduce((total, call) => total + units(call), 0);
  let transitions = 0;
  for (const { executionArn } of (await cloud.executions()).filter(({ name }) => !known.has(name))) {
    const { events } = await cloud.moto.call('states', 'GetExecutionHistory', { executionArn });
    transitions += 2 + events.filter(({ type }) => type.endsWith('StateEntered')).length;
  }
  const functions = functionsOf(cloud.template);
  return {
    lambdaCalls: jobs.length,
    gbSeconds: jobs.reduce(
      (total, job) => total + ((SECONDS[job] ?? SECONDS.other) * functions.get(job).MemorySize) / 1024,
      0,
    ),
    readUnits: sum(
      /GetItem|Query/,
      ({ keys, replyBytes }) => keys['dynamodb:LeadingKeys'].length + Math.floor(replyBytes / 4096),
    ),
    writeUnits: sum(/PutItem|DeleteItem/, ({ bytes }) => Math.ceil(bytes / 1024)),
    events: sum(/PutEvents/, () => 1),
    transitions,
    logBytes: Buffer.byteLength(lambdas.logs.slice(before[2]).join('\n')) + PLATFORM_LOG_BYTES * jobs.length,
  };
}

/** A month of one symbol, from the counts of one minute's two monitors and of one run. */
export function monthlyBill(template, { minute, run, runsADay }) {
  const total = (name) => DAYS * (1440 * minute[name] + runsADay * run[name]);
  const alarms = resourcesOf(template, 'AWS::CloudWatch::Alarm');
  return {
    lambda: total('lambdaCalls') * PRICES.lambdaCall + total('gbSeconds') * PRICES.gbSecond,
    dynamodb: total('readUnits') * PRICES.readUnit + total('writeUnits') * PRICES.writeUnit,
    stepFunctions: total('transitions') * PRICES.transition,
    eventBridge: (total('events') + DAYS * (2 * 1440 + runsADay)) * PRICES.eventOrTick,
    logs: (total('logBytes') / 1e9) * PRICES.logGb,
    // A metric is billed for the hours in which it has a value. Model spend has one in each hour with a run.
    alarmsAndMetrics: alarms.length * PRICES.alarm + (runsADay / 24) * PRICES.metricMonth,
    dashboard: resourcesOf(template, 'AWS::CloudWatch::Dashboard').length * PRICES.dashboard,
  };
}
