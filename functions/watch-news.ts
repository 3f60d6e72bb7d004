import { eventSink } from '../src/adapters/aws/event-sink.js';
import { sendDigestIfDue } from '../src/steps/chat/digest.js';
import { watchNews } from '../src/steps/monitor/watch-news.js';
import { lambdaHandler } from '../src/wiring/lambda.js';
import { withFeeds } from '../src/wiring/lambda-feeds.js';

export const handler = lambdaHandler(withFeeds, async (context, _event, { bus }) => {
  context.notifier.sendWaiting?.();
  const triggers = await watchNews(context, eventSink(bus));
  await sendDigestIfDue(context);
  return { triggers };
});
