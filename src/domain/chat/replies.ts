import { lines } from './format.js';
import type { ChatRequest } from './read-message.js';
import { answerFormat } from './render-batch.js';
import type { Words } from './words.js';

/** What became of an answer or an approval. */
export type Receipt = 'recorded' | 'superseded' | 'late' | 'not_asked';

export function notCounted(receipt: Exclude<Receipt, 'recorded'>, id: string, { say }: Words): string {
  return {
    superseded: say(`not counted: another answer to #${id} stands.`, `未计入：#${id} 以另一条回复为准。`),
    late: say(`too late: #${id} is closed, and this was not counted.`, `已过截止：#${id} 已结束，本条未计入。`),
    not_asked: say(`#${id} is not waiting for that. Check the number.`, `#${id} 并未等待此回复，请核对批次号。`),
  }[receipt];
}

export function commandHelp({ say }: Words): string {
  return lines(
    say('the commands are', '可用指令'),
    say('/status', '/状态'),
    say('/debate SYMBOL [--execute] [question]', '/辩论 交易对 [--execute] [问题]'),
    say('/pause: no new entries', '/暂停：不再开新仓'),
    say('/resume', '/恢复'),
    say('/close SYMBOL, or /close all', '/平仓 交易对，或 /平仓 全部'),
  );
}

export function hint(request: Extract<ChatRequest, { kind: 'unclear' }>, words: Words): string {
  const { say } = words;
  if (request.about === 'command') return `${say('nothing was done; ', '未执行任何操作。')}${commandHelp(words)}`;
  const id = request.id ?? 'YYYYMMDD-NNN';
  return lines(
    say('that could not be read and was not counted. Write:', '无法识别，未计入。请按此格式回复：'),
    request.about === 'report'
      ? answerFormat(id, words)
      : say(`approve #${id}\nrefuse #${id}`, `批准 #${id}\n拒绝 #${id}`),
  );
}
