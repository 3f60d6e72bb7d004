import { activeSymbols } from '../../domain/account/health.js';
import { clip, lines, oneLine, price } from '../../domain/chat/format.js';
import type { ChatRequest } from '../../domain/chat/read-message.js';
import { renderAccount } from '../../domain/chat/render-account.js';
import { commandHelp } from '../../domain/chat/replies.js';
import type { Words } from '../../domain/chat/words.js';
import { splitSymbol } from '../../domain/market/instrument.js';
import type { TriggerInput } from '../../domain/triggers/trigger.js';
import type { ChatMessage } from '../../ports/chat.js';
import type { Core } from '../context.js';
import { readAccount } from '../trading/account-item.js';
import type { CloseReport, CloseRequest } from '../trading/close-positions.js';
import { pause, resume } from '../trading/pause.js';
import { recordSwitch } from './group-state.js';

const MAX_QUESTION = 2000;

/** What a command needs from its host, because the part that faces the internet holds no exchange key. */
export interface ChatHost {
  /** Starts the run, and does not wait for its end. */
  debate(trigger: TriggerInput): Promise<unknown>;
  /** Undefined means that the request was handed on, and its outcome is not known yet. */
  close(request: CloseRequest): Promise<CloseReport | undefined>;
}

/** `BTC/USDT`, `btcusdt` or `btc`. */
function findSymbol(word: string, symbols: readonly string[]): string | undefined {
  const wanted = word.normalize('NFKC').toUpperCase();
  return symbols.find((symbol) => [symbol, symbol.replace('/', ''), splitSymbol(symbol).base].includes(wanted));
}

async function debate(
  { settings }: Core,
  host: ChatHost,
  rest: string,
  message: ChatMessage,
  { say }: Words,
): Promise<string> {
  const { symbols, exchange } = settings;
  // Phones turn two hyphens into a dash.
  const [, named, flag, question] = /^([^\s—–-]\S*)?\s*((?:--|—|–)execute(?!\S))?\s*(.*)$/s.exec(rest) ?? [];
  const symbol = named ? findSymbol(named, symbols) : question ? undefined : symbols[0];
  if (!symbol) {
    const known = symbols.join(', ');
    return say(`nothing was done. Start with one of ${known}.`, `未执行，请以其中一个交易对开头：${known}。`);
  }
  const execute = flag !== undefined;
  await host.debate({
    kind: 'manual',
    symbol,
    execute,
    key: clip(`feishu-${message.id}`, 200),
    ...(question && { question: clip(question, MAX_QUESTION) }),
  });
  const advice = exchange.mode === 'live' && !execute;
  const note = advice ? say(' Without --execute it only advises.', '未加 --execute，仅给出建议。') : '';
  return say(`a debate on ${symbol} is starting.`, `${symbol} 的辩论即将开始。`) + note;
}

async function close(core: Core, host: ChatHost, rest: string, message: ChatMessage, { say }: Words): Promise<string> {
  const all = /^(all|全部)$/i.test(rest);
  const symbols = [...new Set([...activeSymbols(await readAccount(core.store)), ...core.settings.symbols])];
  const symbol = findSymbol(rest, symbols);
  if (!all && !symbol) {
    const known = symbols.join(', ');
    return say(
      `nothing was done. Write /close all, or /close with one of ${known}.`,
      `未执行。请发送 /平仓 全部，或 /平仓 加交易对：${known}。`,
    );
  }
  // Closing everything also pauses, which an older `resume` must not undo.
  if (all) await recordSwitch(core, message.sentAt);
  const report = await host.close(symbol && !all ? { symbol } : { all: true });
  const paused = all && say('Entries are paused until /resume.', '已暂停开仓，发送 /恢复 以继续。');
  if (!report)
    return lines(say('the close was requested. Check it with /status.', '已提交平仓请求，请用 /状态 确认。'), paused);
  const outcomes = report.results.flatMap(({ symbol, trade, error }) => {
    if (error) return `⚠ ${symbol} ${say('is NOT closed.', '未能平仓。')} ${oneLine(error, 400)}`;
    return trade
      ? say(`${symbol} closed at ${price(trade.exitPrice)}.`, `${symbol} 已按 ${price(trade.exitPrice)} 平仓。`)
      : [];
  });
  return lines(...outcomes, outcomes.length === 0 && say('there was nothing to close.', '没有可平的仓位。'), paused);
}

/** Gives the words to answer with. */
export async function runCommand(
  core: Core,
  host: ChatHost,
  { name, rest }: Extract<ChatRequest, { kind: 'command' }>,
  message: ChatMessage,
  words: Words,
): Promise<string> {
  const { say } = words;
  switch (name) {
    case 'help':
      return commandHelp(words);
    case 'status':
      return lines(
        say('status', '账户状态'),
        renderAccount(await readAccount(core.store), core.settings, core.clock.now()),
      );
    case 'debate':
      return debate(core, host, rest, message, words);
    case 'close':
      return close(core, host, rest, message, words);
    case 'pause':
      await pause(core);
      await recordSwitch(core, message.sentAt);
      return say(
        'entries are paused on every symbol. Stops and exits go on.',
        '所有交易对已暂停开仓，止损与平仓照常执行。',
      );
    case 'resume': {
      if (rest)
        return say(
          'nothing was done: /resume stands alone, and covers every symbol.',
          '未执行：/恢复 不带参数，作用于所有交易对。',
        );
      if (!(await recordSwitch(core, message.sentAt)))
        return say('not resumed: a later command stands.', '未恢复：以更晚的指令为准。');
      return lines(say('resumed.', '已恢复。'), renderAccount(await resume(core), core.settings, core.clock.now()));
    }
  }
}
