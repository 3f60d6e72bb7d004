import { clip, oneLine } from '../../domain/chat/format.js';
import type { ChatRequest } from '../../domain/chat/read-message.js';
import { hint, notCounted } from '../../domain/chat/replies.js';
import { type Words, wordsIn } from '../../domain/chat/words.js';
import { messageOf, TribunalError } from '../../domain/errors.js';
import type { Core } from '../context.js';
import { PARTS } from '../cycle/parts.js';
import type { Admitted } from './admit-message.js';
import { recordApproval } from './approval.js';
import { mayReplyTo } from './group-state.js';
import { recordAnswer } from './guests.js';
import { type ChatHost, runCommand } from './run-command.js';

const MAX_REASONING = 2000;

async function takeReport(
  core: Core,
  { message, member }: Admitted,
  { id, recommendation, confidence, reasoning }: Extract<ChatRequest, { kind: 'report' }>,
  words: Words,
): Promise<string> {
  const survey = (await core.store.get(PARTS.survey, id))?.value;
  if (!survey || survey.skip) return notCounted('not_asked', id, words);
  const report = {
    recommendation,
    confidence,
    reasoning: clip(reasoning, MAX_REASONING),
    metadata: {},
    passages: [],
    speaker: member.name,
  };
  const receipt = await recordAnswer(core, survey.briefing, member.id, { sentAt: message.sentAt, report });
  if (receipt !== 'recorded') return notCounted(receipt, id, words);
  const vote = `${words.term(recommendation)} ${confidence}`;
  const cut = words.say(` The reasons were cut to ${MAX_REASONING} characters.`, `理由已截至 ${MAX_REASONING} 字。`);
  return (
    words.say(`${vote} recorded for #${id}.`, `已记录 #${id}：${vote}。`) + (report.reasoning === reasoning ? '' : cut)
  );
}

async function act(core: Core, host: ChatHost, admitted: Admitted, words: Words): Promise<string> {
  const { say } = words;
  const { message, member, request } = admitted;
  if (request.kind === 'unclear') return hint(request, words);
  const right = ({ report: 'report', approval: 'approve', command: 'command' } as const)[request.kind];
  const open = request.kind === 'command' && request.name === 'help';
  if (!open && !member.can.includes(right)) {
    return say(`nothing was done: you lack "${right}" in the settings.`, `未执行：配置中未授予你 "${right}" 权限。`);
  }
  if (request.kind === 'command') return runCommand(core, host, request, message, words);
  if (request.kind === 'report') return takeReport(core, admitted, request, words);
  const { id, answer } = request;
  const receipt = await recordApproval(core, id, answer, member.name);
  if (receipt !== 'recorded') return notCounted(receipt, id, words);
  return answer === 'approved'
    ? say(
        `#${id} is approved. Its price and gates are checked again first.`,
        `已批准 #${id}，下单前将重新核对价格与风控。`,
      )
    : say(`#${id} is refused.`, `已拒绝 #${id}。`);
}

/** Does what an admitted message asks and tells the group the outcome. It is never tried twice, so a failure is told too. */
export async function answerMessage(core: Core, host: ChatHost, admitted: Admitted): Promise<void> {
  const words = wordsIn(core.settings.language);
  const { member, request } = admitted;
  const reply = (text: string): void =>
    core.notifier.notify({ kind: 'text', text: words.field(member.name, member.name, text) });
  const text = await act(core, host, admitted, words).catch((error) => {
    const cause =
      error instanceof TribunalError ? oneLine(messageOf(error), 600) : words.say('See the log.', '详见日志。');
    reply(`${words.say('that failed. ', '执行失败。')}${cause}`);
    throw error;
  });
  const commanded = request.kind === 'command' && member.can.includes('command');
  if (commanded || (await mayReplyTo(core, member.id))) reply(text);
}
