import * as z from 'zod';
import type { Signal } from '../debate/roles.js';

type CommandName = 'debate' | 'status' | 'pause' | 'resume' | 'close' | 'help';

/** What a chat message asks for. Anything that is nearly a request is `unclear`, and never guessed at. */
export type ChatRequest =
  | { kind: 'report'; id: string; recommendation: Signal; confidence: number; reasoning: string }
  | { kind: 'approval'; id: string; answer: 'approved' | 'refused' }
  | { kind: 'command'; name: CommandName; rest: string }
  | { kind: 'unclear'; about: 'report'; id: string }
  | { kind: 'unclear'; about: 'approval'; id: string | null }
  | { kind: 'unclear'; about: 'command' }
  | { kind: 'chatter' };

function vocabulary<Meaning extends string>(spellings: Record<Meaning, string>): Map<string, Meaning> {
  const meanings = Object.entries(spellings) as [Meaning, string][];
  return new Map(meanings.flatMap(([meaning, words]) => words.split(' ').map((word) => [word, meaning] as const)));
}

const SIGNAL_WORDS = vocabulary<Signal>({
  BUY: 'buy long 买入 買入 做多 看多 看涨',
  SELL: 'sell short 卖出 賣出 做空 看空 看跌',
  HOLD: 'hold 观望 觀望 持有',
});
const APPROVAL_WORDS = vocabulary({
  approved: 'approve approved 批准 同意',
  refused: 'refuse refused reject rejected 拒绝 拒絕 否决 不同意',
});
const COMMAND_WORDS = vocabulary<CommandName>({
  debate: 'debate 辩论',
  status: 'status 状态',
  pause: 'pause 暂停',
  resume: 'resume 恢复',
  close: 'close 平仓',
  help: 'help 帮助',
});

const BATCH = /^#? ?(\d{8}-\d{3,6})(?!\d)/;
const GAP = String.raw`(?:[\s:,;.、。]|[—–-](?!\d))*`;
/** The number must stand alone, so that "61,000", "60-70", "7/10", "4h" and "50日均线" are no confidence. */
const VOTE = new RegExp(
  String.raw`^${GAP}(${[...SIGNAL_WORDS.keys()].join('|')})[\s:,;、。]*((?:confidence|置信度|信心)[\s:]*)?` +
    String.raw`(\d{1,3}(?:\.\d{1,2})?)( ?%|分)?(?=$|[\s:,;.、。])(?![,.:]\d| *(?:[-~–—/]|to|or|out of|到|至) *\d)${GAP}`,
  'i',
);
const jsonVote = z.object({ recommendation: z.string(), confidence: z.number(), reasoning: z.string().default('') });

/** A Chinese keyboard types full-width letters and signs. Each maps to one character, so positions stay the same. */
function narrow(text: string): string {
  return text.replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0)).replace(/[^\S\n]/g, ' ');
}

function readVote(text: string): (z.infer<typeof jsonVote> & { percent?: boolean }) | undefined {
  const match = VOTE.exec(narrow(text));
  if (match) {
    const [head, recommendation = '', label, confidence, percent] = match;
    // "BUY 0.5" is more likely a size.
    if (!label && !percent && confidence?.includes('.')) return undefined;
    return { recommendation, confidence: Number(confidence), reasoning: text.slice(head.length), percent: !!percent };
  }
  try {
    return jsonVote.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function readReport(id: string, text: string): ChatRequest {
  const vote = readVote(text);
  const recommendation = vote && SIGNAL_WORDS.get(vote.recommendation.toLowerCase());
  // A bare 1 may be one in a hundred or certainty.
  if (
    !vote ||
    !recommendation ||
    vote.confidence < 0 ||
    vote.confidence > 100 ||
    (vote.confidence === 1 && !vote.percent)
  ) {
    return { kind: 'unclear', about: 'report', id };
  }
  const confidence = vote.confidence < 1 && !vote.percent ? Math.round(100 * vote.confidence) : vote.confidence;
  return { kind: 'report', id, recommendation, confidence, reasoning: vote.reasoning.trim() };
}

/** An approval is the word and the batch number alone: "approve #… if it dips" approves nothing. */
function readApproval(text: string): ChatRequest | null {
  const [, before, id = null, after] = /^\/?(\p{L}*)[ :]*(?:#? ?(\d{8}-\d{3,6}))?[ :]*(\p{L}*)/u.exec(text) ?? [];
  const answer = APPROVAL_WORDS.get((before || after || '').toLowerCase());
  if (!answer) return null;
  const leftover = text.replace(/\p{L}+/u, '').replace(id ?? '', '');
  if (id && (answer === 'refused' || /^[\s/#:.!。]*$/.test(leftover))) return { kind: 'approval', id, answer };
  return id || !/\p{L}/u.test(leftover) ? { kind: 'unclear', about: 'approval', id } : null;
}

/** A command that changes something needs its slash, because people also say "close" and "pause" to each other. */
function readCommand(text: string, narrowed: string): ChatRequest {
  const [head = '', slash, word = ''] = /^(\/?)([a-z]+(?!\S)|\p{Script=Han}{2}|) */iu.exec(narrowed) ?? [];
  const name = COMMAND_WORDS.get(word.toLowerCase());
  const rest = text.slice(head.length).trim();
  if (name && (slash || (!rest && (name === 'status' || name === 'help')))) return { kind: 'command', name, rest };
  const nearly = name && /^(all|全部|[A-Z]{2,10}|\w+\/\w+)?$/.test(rest);
  return slash || nearly ? { kind: 'unclear', about: 'command' } : { kind: 'chatter' };
}

export function readMessage(message: string): ChatRequest {
  const text = message.trim();
  const narrowed = narrow(text);
  const approval = readApproval(narrowed);
  if (approval) return approval;
  const [head, id] = BATCH.exec(narrowed) ?? [];
  return head && id ? readReport(id, text.slice(head.length)) : readCommand(text, narrowed);
}
