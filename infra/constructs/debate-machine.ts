import { Validations } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { DefinitionBody, StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import type { Construct } from 'constructs';
import { type State, statesOf } from '../../src/local/states.js';
import definition from '../../statemachines/debate.asl.json' with { type: 'json' };
import type { JobName } from '../jobs.js';

/** A function ends this long before its state gives up, so that a retry never runs beside the first attempt. */
const MARGIN_SECONDS = 10;

const PLACEHOLDER = /\$\{(\w+)Function\}/g;

/** `DetectRegime` is `functions/detect-regime.ts`. */
function jobOf(task: string): JobName {
  return task.replace(/\B[A-Z]/g, '-$&').toLowerCase() as JobName;
}

const TASK_STATES = statesOf(definition).flatMap(([, state]) => {
  const { Resource, TimeoutSeconds } = state as State & { TimeoutSeconds: number };
  return Resource ? [{ job: jobOf(Resource.replace(PLACEHOLDER, '$1')), TimeoutSeconds }] : [];
});

/** Undefined for a function that no state calls. */
export function taskTimeoutSeconds(job: JobName): number | undefined {
  const limits = TASK_STATES.filter((state) => state.job === job).map(({ TimeoutSeconds }) => TimeoutSeconds);
  return limits.length > 0 ? Math.min(...limits) - MARGIN_SECONDS : undefined;
}

/** The definition that the embedded engine runs, with each task bound to its function. */
export function debateMachine(scope: Construct, name: string, functions: Record<JobName, IFunction>): StateMachine {
  const bound = JSON.stringify(definition).replace(PLACEHOLDER, (_, task) => functions[jobOf(task)].functionArn);
  const machine = new StateMachine(scope, 'Debate', {
    stateMachineName: name,
    definitionBody: DefinitionBody.fromString(bound),
  });
  const resources = TASK_STATES.map(({ job }) => functions[job].functionArn);
  machine.addToRolePolicy(new PolicyStatement({ actions: ['lambda:InvokeFunction'], resources }));
  Validations.of(machine).acknowledge(
    {
      id: 'AwsSolutions-SF1',
      reason: 'Step Functions keeps each history for 90 days, and every task logs its own work.',
    },
    { id: 'AwsSolutions-SF2', reason: 'The decision id in each log line ties a run together, with no tracing bill.' },
  );
  return machine;
}
