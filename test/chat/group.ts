import { onTestFinished } from 'vitest';
import { chatNotifier } from '../../src/adapters/chat/chat-notifier.js';
import { ReplayClock } from '../../src/adapters/clock/clocks.js';
import { createEngine } from '../../src/local/engine.js';
import { closePositions } from '../../src/steps/trading/close-positions.js';
import { listenForFeishu } from '../../src/wiring/chat-inbound.js';
import { testContext, trendingMarket, verdictOf } from '../support/context.js';
import { CHAT_ID, ENCRYPT_KEY, messageEvent, sealEvent, startChatServer } from '../support/feishu.js';

const history = trendingMarket();

export const [ANALYST, BOT, OWNER] = ['ou_analyst', 'ou_bot', 'ou_owner'];
export const GUESTS = [
  { id: ANALYST, name: 'Analyst', can: ['report'] },
  { id: BOT, name: 'Bot', can: ['report'] },
];
export const OWNERS = [{ id: OWNER, name: 'Owner', can: ['approve', 'command'] }];

/**
 * A paper account on the real engine, with a Feishu group on loopback in both directions. `at(minutes, act)` runs when
 * a wait reaches that time; the judge says `verdict`, and `heard` keeps what it was told.
 */
export async function openGroup(feishu, { settings = {}, host = {} } = {}) {
  const server = await startChatServer();
  const secrets = { ...server.secrets.feishu, FEISHU_ENCRYPT_KEY: ENCRYPT_KEY };
  const base = testContext({
    history,
    settings: { ...settings, chat: { feishu: { chatId: CHAT_ID, port: 0, ...feishu } } },
  });
  const start = base.clock.now();
  const [agenda, heard, log, runs] = [[], [], [], []];
  const verdict = {};
  const context = {
    ...base,
    notifier: chatNotifier({ ...base, secrets, warn: (line) => log.push(line) }, new ReplayClock(start)),
    clock: {
      now: () => base.clock.now(),
      async sleep(ms) {
        await base.clock.sleep(ms);
        while (agenda[0]?.time <= base.clock.now()) await agenda.shift().act();
      },
    },
    committee: {
      ...base.committee,
      async judge(briefing, hearing) {
        heard.push({ briefing, hearing });
        return verdictOf(briefing, verdict);
      },
    },
  };
  const engine = createEngine(context);
  const listener = await listenForFeishu({
    core: context,
    secrets,
    log: (line) => log.push(line),
    host: {
      debate: async (trigger) => runs.push(engine.run(trigger)),
      close: (request) => closePositions(context, request),
      ...host,
    },
  });
  onTestFinished(async () => {
    await listener.close();
    await context.notifier.flush();
    server.close();
  });

  const post = async (request) => (await fetch(listener.url, { method: 'POST', ...request })).status;
  return {
    context,
    secrets,
    verdict,
    heard,
    log,
    runs,
    post,
    url: listener.url,
    run: (trigger = {}) => engine.run(trigger),
    at: (minutes, act) => agenda.push({ time: start + minutes * 60_000, act }),
    minutes: () => (base.clock.now() - start) / 60_000,
    say: (from, text, event = {}, seal = {}) =>
      post(sealEvent(messageEvent({ from, text, at: base.clock.now(), ...event }), seal)),
    async posted() {
      await context.notifier.flush();
      return server.texts().map((text) => text.replace('[Tribunal PAPER] ', ''));
    },
  };
}
