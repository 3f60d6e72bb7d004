import { createCipheriv, createHash, randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export const ENCRYPT_KEY = 'the encrypt key';
export const CHAT_ID = 'oc_traders';

const ACCEPTED = {
  feishu: { status: 200, body: { code: 0, msg: 'success', data: {} } },
  telegram: { status: 200, body: { ok: true, result: { message_id: 1 } } },
  slack: { status: 200, body: 'ok' },
  discord: { status: 204, body: '' },
};

/**
 * The four services' webhooks on loopback. `script(service, …replies)` sets the next replies; 'hang' never answers.
 * `onPost(service, text)` is awaited before the answer.
 */
export async function startChatServer({ now = () => 0, onPost = (_service, _text) => {} } = {}) {
  const posts = [];
  const scripts = { feishu: [], telegram: [], slack: [], discord: [] };
  const server = createServer(async (request, response) => {
    const service = request.url.split('/')[1];
    const raw = await text(request);
    const body = JSON.parse(raw);
    const post = { service, path: request.url, body, bytes: Buffer.byteLength(raw), time: now() };
    post.text = body.content?.text ?? body.content ?? body.text;
    posts.push(post);
    await onPost(service, post.text);
    const reply = scripts[service].shift() ?? ACCEPTED[service];
    if (reply === 'hang') return;
    response.writeHead(reply.status ?? 200, reply.headers);
    response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    posts,
    texts: (service = 'feishu') => posts.filter((post) => post.service === service).map((post) => post.text),
    script(service, ...replies) {
      scripts[service].push(...replies);
      return scripts[service];
    },
    telegramBaseUrl: `${origin}/telegram`,
    secrets: {
      feishu: { FEISHU_WEBHOOK_URL: `${origin}/feishu/open-apis/bot/v2/hook/hidden-feishu-id` },
      telegram: { TELEGRAM_BOT_TOKEN: '4242:hidden-telegram-token', TELEGRAM_CHAT_ID: '-1001' },
      slack: { SLACK_WEBHOOK_URL: `${origin}/slack/services/T1/B1/hidden-slack-token` },
      discord: { DISCORD_WEBHOOK_URL: `${origin}/discord/api/webhooks/1/hidden-discord-token` },
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Encrypts and signs an event as Feishu does. */
export function sealEvent(event, { key = ENCRYPT_KEY, signWith = key, encrypt = true } = {}) {
  const iv = randomBytes(16);
  const cipher = createCipheriv('aes-256-cbc', createHash('sha256').update(key).digest(), iv);
  const sealed = Buffer.concat([iv, cipher.update(JSON.stringify(event)), cipher.final()]).toString('base64');
  const body = Buffer.from(JSON.stringify(encrypt ? { encrypt: sealed } : event));
  const [timestamp, nonce] = ['1752192000', randomUUID()];
  const signature = createHash('sha256').update(`${timestamp}${nonce}${signWith}${body}`).digest('hex');
  return {
    headers: { 'x-lark-request-timestamp': timestamp, 'x-lark-request-nonce': nonce, 'x-lark-signature': signature },
    body,
  };
}

export function messageEvent({
  from,
  text,
  at,
  id = `om_${randomUUID()}`,
  chatId = CHAT_ID,
  post = null,
  token = 't',
}) {
  return {
    schema: '2.0',
    header: { event_id: randomUUID(), event_type: 'im.message.receive_v1', create_time: String(at), token },
    event: {
      sender: { sender_id: { open_id: from, union_id: 'on_1', user_id: null }, sender_type: 'user' },
      message: {
        message_id: id,
        create_time: String(at),
        chat_id: chatId,
        chat_type: 'group',
        message_type: post ? 'post' : 'text',
        content: JSON.stringify(post ?? { text: `@_user_1 ${text}` }),
        mentions: [{ key: '@_user_1', id: { open_id: 'ou_app' }, name: 'Tribunal' }],
      },
    },
  };
}
