import { guestDeadline } from '../../domain/chat/waits.js';
import type { Analysis, Plea, Verdict } from '../../domain/debate/replies.js';
import { messageOf } from '../../domain/errors.js';
import type { Committee } from '../../ports/committee.js';
import type { Context } from '../../steps/context.js';
import { plain, printProgress } from '../output.js';
import { minute } from './verdict-text.js';

const TOLD_AT_THE_END = ['run_failed', 'record_failed'];

const REVISION = '↻';

/** A cause is told once, in the verdict or the error. A revision's is in neither, because the first report stands. */
function failed(name: string, cause: string): string {
  return name.endsWith(REVISION) ? `failed: ${cause}` : 'failed';
}

function describe(name: string, reply: Analysis | Plea | Verdict): string {
  if ('absent' in reply) return `absent: ${reply.failed ? failed(name, reply.absent) : reply.absent}`;
  const call = 'recommendation' in reply ? reply.recommendation : 'signal' in reply ? reply.signal : 'case';
  return `${call.padEnd(4)} ${String(reply.confidence).padStart(3)}  ${reply.speaker}`;
}

async function report<Reply extends Analysis | Plea | Verdict>(name: string, work: Promise<Reply>): Promise<Reply> {
  const started = performance.now();
  const print = (mark: string, text: string): void => {
    const seconds = (performance.now() - started) / 1000;
    printProgress(`  ${mark} ${name.padEnd(12)} ${plain(text)}${seconds >= 0.1 ? `, ${seconds.toFixed(1)} s` : ''}`);
  };
  try {
    const reply = await work;
    print('absent' in reply ? '–' : '✓', describe(name, reply));
    return reply;
  } catch (error) {
    print('✗', failed(name, messageOf(error)));
    throw error;
  }
}

/** Prints a line on standard error as the hearing starts and as each agent answers. */
export function withProgress<C extends Context>(context: C): C {
  const { committee: inner, notifier } = context;
  const committee: Committee = {
    analyse: (role, briefing) => report(role, inner.analyse(role, briefing)),
    revise: (role, briefing, analyses) => report(`${role} ${REVISION}`, inner.revise(role, briefing, analyses)),
    argue: (side, briefing, analyses) => report(side, inner.argue(side, briefing, analyses)),
    judge: (briefing, hearing) => report('judge', inner.judge(briefing, hearing)),
  };
  const notify: typeof notifier.notify = (notice) => {
    if (notice.kind === 'started') printProgress(`Hearing #${notice.briefing.id} on ${notice.briefing.symbol}…`);
    if (notice.kind === 'approval' || (notice.kind === 'started' && guestDeadline(context.settings, notice.briefing))) {
      printProgress(
        `Waiting for the chat until ${minute(notice.deadline)}. \`tribunal run\` must be running to hear it.`,
      );
    }
    if (notice.kind === 'alert' && !TOLD_AT_THE_END.includes(notice.code))
      printProgress(`  ! ${plain(notice.message)}`);
    notifier.notify(notice);
  };
  return { ...context, committee, notifier: { ...notifier, notify } };
}
