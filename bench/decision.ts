import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { startModelServer, validReply } from '../test/support/model-server.js';
import { CLI, measure, report, timeAndPeak } from './measure.js';

const MODEL_MS = 1000;
const REPLY_CHARACTERS = 1200;
const PROSE = 'The trend is intact and momentum is firm, while positioning is not yet stretched. '.repeat(20);

/** A valid reply, filled out with prose to the same length for every role. */
function longReply({ role, text }: { role: string; text: string }): object {
  const reply = validReply(role, text);
  const room = REPLY_CHARACTERS - JSON.stringify(reply).length;
  if (reply.reason) return { ...reply, reason: reply.reason + PROSE.slice(0, room) };
  if (reply.reasoning) return { ...reply, reasoning: reply.reasoning + PROSE.slice(0, room) };
  const claims = reply.arguments?.map((argument) => ({
    ...argument,
    claim: argument.claim + PROSE.slice(0, room / 3),
  }));
  return { ...reply, arguments: claims };
}

/** One decision on a slow model, through the command and through the library. */
export async function benchDecision(cwd: string, market: readonly string[], runs: number): Promise<void> {
  const server = await startModelServer({ delayMs: MODEL_MS, replies: { all: longReply } });
  writeFileSync(join(cwd, 'model.yaml'), JSON.stringify({ llm: server.llm }));
  const decision = await measure([CLI, 'debate', ...market, '--config', 'model.yaml', '--json'], cwd, runs);
  const { calls } = JSON.parse(decision.stdout).usage;
  const bytes = server.requests.slice(-calls).reduce((sum, request) => sum + request.bytes, 0);
  report(`debate on a ${MODEL_MS} ms model, ${calls} calls`, timeAndPeak(decision), 'must 4000 ms, goal 3500 ms');
  report('  its request bytes', `${(bytes / 1000).toFixed(1)} kB`, 'must 50 kB, goal 40 kB');

  const script = `const { TradingOrchestrator } = await import(${JSON.stringify(resolve('dist/lib/index.js'))});
    await new TradingOrchestrator(${JSON.stringify(server.llm)}).analyze('BTC at $45k with RSI 65');`;
  report(
    'library: import and analyze, one call deep',
    timeAndPeak(await measure(['--input-type=module', '-e', script], cwd, runs)),
  );
  await server.close();
  report('debate on rules', timeAndPeak(await measure([CLI, 'debate', ...market, '--json'], cwd, runs)));
}
