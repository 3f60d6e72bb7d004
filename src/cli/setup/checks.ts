import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { systemClock as clock } from '../../adapters/clock/clocks.js';
import { type Config, envFiles } from '../../config/load-config.js';
import { activeChannels, checkInbound } from '../../domain/chat/channels.js';
import { InputError } from '../../domain/errors.js';
import { usesModels } from '../../domain/models/choice.js';
import { checkDatabase } from '../../local/database.js';
import { probeChannel } from '../../wiring/chat-probe.js';
import { probeAws } from '../../wiring/deployed.js';
import { checkExchange } from '../../wiring/exchange.js';
import { probeFeeds } from '../../wiring/feeds.js';
import { indexFolders } from '../../wiring/knowledge.js';
import { probeModels } from '../../wiring/model-probe.js';
import type { AccountOptions } from '../options.js';
import { neededSecrets } from './needed-secrets.js';

export interface Finding {
  name: string;
  status: 'ok' | 'warn' | 'fail';
  /** Anything but `ok` also says what to do. */
  detail: string;
}

export interface Check {
  name: string;
  deadlineMs?: number;
  /** A string is a pass, and a throw is a failure. */
  run(): Promise<string | Finding[]>;
}

export interface DoctorOptions extends AccountOptions {
  sendTest?: boolean;
  /** A symbol, or true for the first that is configured. */
  rehearse?: string | boolean;
}

/** Allows for Ollama loading a model, and for a Lambda's cold start. */
const SLOW_DEADLINE_MS = 65_000;

async function checkDataFolder(folder: string): Promise<string> {
  let nearest = resolve(folder);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  try {
    accessSync(`${nearest}/`, constants.W_OK);
  } catch (error) {
    throw new InputError(`${nearest} is not a folder that you can write to. Choose another with --data-dir.`, {
      cause: error,
    });
  }
  await checkDatabase(folder);
  return `Records go to ${resolve(folder)}.`;
}

function checkKeys({ settings, secrets }: Config, configFile: string | undefined): Finding[] {
  const name = 'Keys';
  const required = neededSecrets(settings).flatMap((secret) => (secret.required ? secret.name : []));
  const missing = required.filter((secret) => !secrets[secret]);
  const exposed = envFiles(configFile).filter((file) => process.platform !== 'win32' && statSync(file).mode & 0o077);
  return [
    missing.length > 0
      ? { name, status: 'fail', detail: `Set ${missing.join(', ')} in .env or in the environment.` }
      : { name, status: 'ok', detail: required.length > 0 ? `${required.join(', ')}: set.` : 'None is needed.' },
    ...exposed.map(
      (file): Finding => ({ name, status: 'warn', detail: `Other users can open ${file}. Run chmod 600 ${file}` }),
    ),
  ];
}

function modelCheck({ settings, secrets }: Config): Check {
  return {
    name: 'Model',
    deadlineMs: SLOW_DEADLINE_MS,
    async run() {
      if (!usesModels(settings)) return 'Every role runs on rules, so no model is called.';
      const probes = await probeModels(settings, secrets);
      return probes.map(({ ok, message }) => ({ name: 'Model', status: ok ? 'ok' : 'fail', detail: message }));
    },
  };
}

function feedCheck(config: Config): Check {
  return {
    name: 'Feeds',
    async run() {
      const probes = await probeFeeds({ ...config, clock });
      return probes.map(({ name, ok, detail }) => ({
        name: `Feed ${name}`,
        status: ok ? 'ok' : 'warn',
        detail: ok
          ? `${detail}.`
          : `${detail}. Analysts do without it. Try again, or set feeds.${name}.enabled to false.`,
      }));
    },
  };
}

function knowledgeCheck({ settings }: Config): Check {
  return {
    name: 'Knowledge',
    async run() {
      const { notes } = await indexFolders(settings);
      return `${notes.length} passages, with those in ${settings.knowledge.folder}.`;
    },
  };
}

function chatChecks({ settings, secrets }: Config, send: boolean): Check[] {
  const checks = activeChannels(secrets).map(
    (channel): Check => ({
      name: `Chat ${channel}`,
      run: () => probeChannel(channel, settings, secrets, send),
    }),
  );
  if (send && checks.length === 0) {
    checks.push({
      name: 'Chat',
      run: () => Promise.reject(new InputError('No channel is set. Put a secret such as FEISHU_WEBHOOK_URL in .env.')),
    });
  }
  const { feishu } = settings.chat;
  if (feishu) {
    checks.push({
      name: 'Feishu events',
      async run() {
        checkInbound(settings, secrets);
        return `Hears ${feishu.members.map(({ name }) => name).join(', ')}. Send /status in the group to try it.`;
      },
    });
  }
  return checks;
}

/** Only what the settings, the secrets and the options put to use. */
export function checksFor(config: Config, options: DoctorOptions): Check[] {
  const onThisMachine: Check[] = [
    { name: 'Data folder', run: () => checkDataFolder(options.dataDir) },
    { name: 'Keys', run: async () => checkKeys(config, options.config) },
    {
      name: 'Exchange',
      run: () => checkExchange({ ...config, clock }),
    },
  ];
  const checks: Check[] = [
    // A deployment's region and keys are tried inside AWS. The exchange may refuse this machine and still serve it.
    ...(options.aws ? [] : onThisMachine),
    modelCheck(config),
    feedCheck(config),
    ...(config.settings.knowledge.folder ? [knowledgeCheck(config)] : []),
    ...chatChecks(config, options.sendTest ?? false),
  ];
  if (options.aws || config.settings.aws.region) {
    checks.push({
      name: 'AWS',
      deadlineMs: SLOW_DEADLINE_MS,
      run: () => probeAws(config),
    });
  }
  return checks;
}
