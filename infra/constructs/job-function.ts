import { ArnFormat, Duration, Stack, Validations } from 'aws-cdk-lib';
import type { IEventBus } from 'aws-cdk-lib/aws-events';
import { ManagedPolicy, PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture, Code, Function as LambdaFunction, Runtime } from 'aws-cdk-lib/aws-lambda';
import type { ILogGroup } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { functionName, SECRETS_VARIABLE, secretsPath } from '../../src/adapters/aws/names.js';
import { KNOWLEDGE_FILE } from '../bundle-jobs.js';
import type { Job } from '../jobs.js';
import { allowEvents } from './allow-events.js';
import type { Network } from './fixed-ip.js';
import { tableStatements } from './table-statements.js';

interface Props {
  /** The installation's. */
  name: string;
  job: Job;
  bundle: string;
  bus: IEventBus;
  logGroup: ILogGroup;
  /** Where the functions with exchange keys run, if they need a fixed address. */
  network: Network | undefined;
}

function statementsOf(stack: Stack, { name, job, bus }: Props): PolicyStatement[] {
  const statements = tableStatements(
    stack.formatArn({ service: 'dynamodb', resource: 'table', resourceName: name }),
    job,
  );
  if (job.events?.length) statements.push(allowEvents(bus, job.events));
  if (job.secrets) {
    const resource = `parameter${secretsPath(name, job.secrets)}`;
    const resources = [stack.formatArn({ service: 'ssm', resource })];
    statements.push(new PolicyStatement({ actions: ['ssm:GetParametersByPath'], resources }));
  }
  if (job.startsRuns) {
    const machine = { service: 'states', resource: 'stateMachine', resourceName: name };
    const resources = [stack.formatArn({ ...machine, arnFormat: ArnFormat.COLON_RESOURCE_NAME })];
    statements.push(new PolicyStatement({ actions: ['states:StartExecution'], resources }));
  }
  return statements;
}

/** One function and its own role. It reserves no concurrency, because a new account has none to spare. */
export class JobFunction extends Construct {
  readonly function: LambdaFunction;

  constructor(scope: Construct, id: string, props: Props) {
    super(scope, id);
    const { name, job, bundle, logGroup } = props;
    const network = job.secrets === 'exchange' ? props.network : undefined;

    const role = new Role(this, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    logGroup.grantWrite(role);
    for (const statement of statementsOf(Stack.of(this), props)) role.addToPolicy(statement);
    if (network) {
      role.addManagedPolicy(ManagedPolicy.fromAwsManagedPolicyName('service-role/AWSLambdaVPCAccessExecutionRole'));
      Validations.of(role).acknowledge({
        id: 'AwsSolutions-IAM4',
        reason: 'Lambda needs this policy to make its network interfaces, whose ARNs are not known beforehand.',
      });
    }

    this.function = new LambdaFunction(this, 'Function', {
      functionName: functionName(name, id),
      description: job.description,
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      code: Code.fromAsset(bundle),
      handler: 'index.handler',
      memorySize: job.memoryMb ?? 512,
      timeout: Duration.seconds(job.timeoutSeconds ?? 60),
      environment: {
        ...(job.secrets && { [SECRETS_VARIABLE]: job.secrets }),
        ...(job.knowledge && { TRIBUNAL_KNOWLEDGE_INDEX: `/var/task/${KNOWLEDGE_FILE}` }),
      },
      role,
      logGroup,
      ...network,
    });
    Validations.of(this.function).acknowledge({
      id: 'AwsSolutions-L1',
      reason: 'Node 24 is the newest release that Tribunal supports, and Lambda keeps it until April 2028.',
    });
  }
}
