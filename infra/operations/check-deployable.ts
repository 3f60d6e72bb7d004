import { BlockList, isIP } from 'node:net';
import { InputError } from '../../src/domain/errors.js';
import { embeddingsChoice, modelChoices } from '../../src/domain/models/choice.js';
import type { Settings } from '../../src/domain/settings/settings.js';

/** Regions whose addresses an exchange is known to turn away, for public prices as well as for orders. */
const REFUSED_REGIONS: Record<string, RegExp | undefined> = { binance: /^us-/, bybit: /^(us|cn)-/ };

const PRIVATE = new BlockList();
for (const range of [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '::/127',
  'fc00::/7',
  'fe80::/10',
]) {
  const [network = '', bits] = range.split('/');
  PRIVATE.addSubnet(network, Number(bits), isIP(network) === 6 ? 'ipv6' : 'ipv4');
}

function isPrivate(address: string): boolean {
  const host = new URL(address).hostname.replace(/^\[|\]$|\.$/g, '');
  if (isIP(host)) return PRIVATE.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4');
  return !host.includes('.') || /\.(localhost|local|lan|internal)$/.test(host);
}

/** Every address that the functions would call, with the setting that names it. */
function addressesOf(settings: Settings): [setting: string, address: string | false | undefined][] {
  const { exchange, feeds, chat } = settings;
  const feedAddresses = Object.entries(feeds).flatMap(([name, feed]) => {
    if (!feeds.enabled || typeof feed !== 'object' || !feed.enabled) return [];
    const addresses = 'urls' in feed ? feed.urls : 'baseUrl' in feed ? [feed.baseUrl] : [];
    return addresses.map((address): [string, string] => [`feeds.${name}`, address]);
  });
  return [
    ...Object.values(modelChoices(settings)).map(({ speaker, baseUrl }): [string, string] => [
      `The model ${speaker}`,
      baseUrl,
    ]),
    ['knowledge.embeddings', embeddingsChoice(settings)?.baseUrl],
    ['exchange.baseUrl', exchange.baseUrl],
    ['chat.telegramBaseUrl', chat.telegramBaseUrl],
    ...feedAddresses,
  ];
}

/** Refuses settings that cannot work from AWS, or that would trade unwatched. It contacts nobody. */
export function checkDeployable(settings: Settings, region: string): void {
  const { exchange, aws } = settings;
  const problems = new Set<string>();
  if (!exchange.baseUrl && REFUSED_REGIONS[exchange.id]?.test(region)) {
    problems.add(
      `${exchange.id} refuses calls from ${region}, even for public prices. Set aws.region to one that it serves, such as ap-northeast-1.`,
    );
  }
  for (const [setting, address] of addressesOf(settings)) {
    if (!address || !isPrivate(address)) continue;
    problems.add(
      `${setting} is at ${new URL(address).host}, a loopback or private address that AWS cannot reach. Use a hosted one, or use \`tribunal run\` on this machine.`,
    );
  }
  if (exchange.mode === 'live' && !aws.alarmEmail) {
    problems.add('Live trading needs aws.alarmEmail, or nobody would hear of a position without a stop.');
  }
  if (problems.size > 0) throw new InputError([...problems].join('\n'));
}
