import { CfnOutput, Duration, Stack, Validations } from 'aws-cdk-lib';
import { HttpApi, HttpMethod } from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { keepFailures } from './async-delivery.js';
import type { TriggerProps } from './schedules.js';

/** The only public address. It is throttled, so that a flood cannot take the concurrency that the monitor needs. */
export class ChatEndpoint extends Construct {
  constructor(scope: Construct, id: string, { functions, deadLetters }: Omit<TriggerProps, 'settings'>) {
    super(scope, id);
    const api = new HttpApi(this, 'Api', { createDefaultStage: false });
    api.addStage('Stage', { autoDeploy: true, throttle: { rateLimit: 2, burstLimit: 5 } });
    const integration = new HttpLambdaIntegration('Feishu', functions['receive-chat']);
    api.addRoutes({ path: '/feishu', methods: [HttpMethod.POST], integration });
    Validations.of(api).acknowledge(
      { id: 'AwsSolutions-APIG4', reason: "The function checks each event's signature and decrypts it." },
      {
        id: 'AwsSolutions-APIG1',
        reason: 'The function logs refusals, and an access log would let anyone run up the bill.',
      },
    );

    const close = functions['close-positions'];
    functions['receive-chat'].addToRolePolicy(
      new PolicyStatement({ actions: ['lambda:InvokeFunction'], resources: [close.functionArn] }),
    );
    keepFailures(close, deadLetters, Duration.minutes(5));
    const stack = Stack.of(this);
    const value = `https://${api.apiId}.execute-api.${stack.region}.${stack.urlSuffix}/feishu`;
    new CfnOutput(stack, 'FeishuEventUrl', { value });
  }
}
