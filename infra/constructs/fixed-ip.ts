import { CfnOutput, Stack, Validations } from 'aws-cdk-lib';
import { CfnEIP, GatewayVpcEndpointAwsService, NatProvider, SecurityGroup, SubnetType, Vpc } from 'aws-cdk-lib/aws-ec2';
import type { FunctionOptions } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';

export type Network = Pick<FunctionOptions, 'vpc' | 'securityGroups'>;

/** One outbound address. It uses one zone, because each further zone would need its own NAT gateway and address. */
export class FixedIp extends Construct {
  readonly network: Network;

  constructor(scope: Construct, id: string) {
    super(scope, id);
    const address = new CfnEIP(this, 'Address', { domain: 'vpc' });
    const vpc = new Vpc(this, 'Vpc', {
      maxAzs: 1,
      natGatewayProvider: NatProvider.gateway({ eipAllocationIds: [address.attrAllocationId] }),
      subnetConfiguration: [
        { name: 'Nat', subnetType: SubnetType.PUBLIC, mapPublicIpOnLaunch: false },
        { name: 'Functions', subnetType: SubnetType.PRIVATE_WITH_EGRESS },
      ],
      gatewayEndpoints: { Table: { service: GatewayVpcEndpointAwsService.DYNAMODB } },
    });
    // Functions with the same group share one network interface, which the monitor keeps in use.
    this.network = { vpc, securityGroups: [new SecurityGroup(this, 'Functions', { vpc })] };
    Validations.of(vpc).acknowledge({
      id: 'AwsSolutions-VPC7',
      reason: 'Nothing in this network listens: it carries only the outbound calls of the functions.',
    });
    new CfnOutput(Stack.of(this), 'OutboundIp', { value: address.attrPublicIp });
  }
}
