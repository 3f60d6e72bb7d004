import { Duration, type Stack } from 'aws-cdk-lib';
import {
  AlarmStatusWidget,
  Dashboard,
  GraphWidget,
  type IAlarm,
  type IMetric,
  LogQueryWidget,
} from 'aws-cdk-lib/aws-cloudwatch';
import { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import type { ILogGroup } from 'aws-cdk-lib/aws-logs';
import { ownMetric, type Watched } from './alarms.js';

/** Returns its address in the console. */
export function addDashboard(stack: Stack, props: Watched & { alarms: IAlarm[]; logGroup: ILogGroup }): string {
  const { settings, machine, monitor, alarms, logGroup } = props;
  const { name } = settings.aws;
  const graph = (title: string, left: IMetric[], period = Duration.hours(1)): GraphWidget =>
    new GraphWidget({ title, left, period, width: 8 });
  const daily = (metric: string): IMetric[] => [ownMetric(settings, metric).with({ period: Duration.days(1) })];
  const logs = (title: string, filter: string, fields: string): LogQueryWidget =>
    new LogQueryWidget({
      title,
      logGroupNames: [logGroup.logGroupName],
      queryLines: [`filter ${filter}`, `fields @timestamp, ${fields}`, 'sort @timestamp desc', 'limit 50'],
      width: 12,
    });

  new Dashboard(stack, 'Overview', {
    dashboardName: `${name}-${stack.region}`,
    defaultInterval: Duration.days(7),
    widgets: [
      [new AlarmStatusWidget({ title: 'Alarms', alarms, width: 24, height: 3 })],
      [
        graph('Runs', [machine.metricSucceeded(), machine.metricFailed()]),
        graph('Model spend a day, USD', daily('model_usd')),
        graph('Realised profit a day', daily('pnl')),
      ],
      [
        graph('Monitor passes', [monitor.metricInvocations(), monitor.metricErrors()]),
        graph('Monitor time, ms', [monitor.metricDuration()]),
        graph('Lambda throttles in the account', [LambdaFunction.metricAllThrottles()]),
      ],
      [
        logs('Decisions', 'message = "Decision recorded"', 'decisionId, symbol, status, action, code'),
        logs('Alerts and errors', 'level = "ERROR"', 'decisionId, alert, function_name, message'),
      ],
    ],
  });
  return `https://console.aws.amazon.com/cloudwatch/home?region=${stack.region}#dashboards/dashboard/${name}-${stack.region}`;
}
