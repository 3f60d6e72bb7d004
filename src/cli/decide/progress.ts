import { guestDeadline } from '../../domain/chat/waits.js';
import type { Analysis, Plea, Verdict } from '../../domain/debate/replies.js';
import type { Committee } from '../../ports/committee.js';
import type { Context } from '../../steps/context.js';
import { plain, printProgress } from '../output.js';
import { minute } from './verdict-text.js';

/** The cause of a failure is told once, in the verdict or the error, and not by every role that met it. */
function describe(reply: Analysis | Plea | Verdict): string {
  if ('absent' in reply) return reply.failed ? 'absent: failed' : `absent: ${reply.absent}`;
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
    print('absent' in reply ? '–' : '✓', describe(reply));
    return reply;
  } catch (error) {
    print('✗', 'failed');
    throw error;
  }
}

/** Prints a line on standard error as the hearing starts and as each agent answers. */
export function withProgress<C extends Context>(context: C): C {
  const { committee: inner, notifier } = context;
  const committee: Committee = {
    analyse: (role, briefing) => report(role, inner.analyse(role, briefing)),
    revise: (role, briefing, analyses) => report(`${role} ↻`, inner.revise(role, briefing, analyses)),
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
    if (notice.kind === 'alert' && notice.code !== 'run_failed') printProgress(`  ! ${plain(notice.message)}`);
    notifier.notify(notice);
  };
  return { ...context, committee, notifier: { notify, flush: () => notifier.flush() } };
}
