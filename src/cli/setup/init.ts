import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse as parseEnv } from 'dotenv';
import { parse } from 'yaml';
import { writeWhole } from '../../adapters/files/write-whole.js';
import { parseSettings } from '../../config/parse-settings.js';
import { CHANNEL_SECRETS } from '../../domain/chat/channels.js';
import { lines } from '../../domain/chat/format.js';
import { InputError, messageOf } from '../../domain/errors.js';
import type { Settings } from '../../domain/settings/settings.js';
import type { CommonOptions } from '../options.js';
import { plain, printResult } from '../output.js';
import { collectAnswers, type Flags } from './collect-answers.js';
import { configText } from './config-text.js';
import { envText } from './env-text.js';
import { type NeededSecret, neededSecrets } from './needed-secrets.js';
import type { Answers } from './questions.js';

export interface InitOptions extends CommonOptions, Flags {
  secretsFromEnv?: boolean;
  yes?: boolean;
  force?: boolean;
}

function secretsFor(settings: Settings, { chat = 'none' }: Answers): NeededSecret[] {
  const channel = chat === 'none' ? [] : CHANNEL_SECRETS[chat].map((name) => ({ name, required: true }));
  const signing = chat === 'feishu' ? [{ name: 'FEISHU_WEBHOOK_SECRET', required: false }] : [];
  return [...neededSecrets(settings), ...channel, ...signing];
}

/** Strict, because the text is written back. */
function readEnv(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    throw new InputError(`${file} cannot be read as UTF-8 (${messageOf(error)}). Save it as UTF-8.`, { cause: error });
  }
}

async function save(file: string, text: string, mode?: number): Promise<void> {
  await writeWhole(existsSync(file) ? realpathSync(file) : file, text, mode).catch((cause) => {
    throw new InputError(`Could not write ${file} (${messageOf(cause)}). Choose another place with --config.`, {
      cause,
    });
  });
}

export async function init(options: InitOptions): Promise<void> {
  const configFile = options.config ?? 'config.yaml';
  const envFile = join(dirname(configFile), '.env');
  for (const file of [configFile, envFile]) {
    if (existsSync(file) && statSync(file).isDirectory()) {
      throw new InputError(`${file} is a folder, where a file must go. Choose another place with --config.`);
    }
  }
  const existing = existsSync(envFile) ? readEnv(envFile) : undefined;
  const interactive = process.stdin.isTTY && process.stdout.isTTY && !options.yes && !options.json;
  const wizard = interactive ? await import('./wizard.js') : undefined;
  wizard?.begin();
  if (existsSync(configFile) && !options.force && !(await wizard?.askToReplace(configFile))) {
    throw new InputError(
      `${configFile} exists and was left as it is. Use --force to replace it, or --config for another.`,
    );
  }

  const answers = await collectAnswers(options, wizard?.ask);
  const config = configText(answers);
  const needed = secretsFor(parseSettings(parse(config), configFile), answers);
  const known = { ...parseEnv(existing ?? ''), ...process.env };
  const values: Record<string, string> = {};
  for (const { name } of needed) {
    if (!known[name]) values[name] = (await wizard?.askSecret(name)) ?? '';
    else if (options.secretsFromEnv) values[name] = known[name];
  }
  const env = envText(existing, values);
  // .env only gains lines, so a failure between the two loses nothing.
  await save(envFile, env, 0o600);
  await save(configFile, config);

  const saved = parseEnv(env);
  const missing = needed
    .filter(({ name, required }) => required && !known[name] && !saved[name])
    .map(({ name }) => name);
  const flag = options.config === undefined ? '' : ` --config ${plain(configFile)}`;
  printResult(options.json, { config: configFile, env: envFile, missingSecrets: missing }, () =>
    lines(
      `${wizard ? '\n' : ''}Wrote ${plain(configFile)} and ${plain(envFile)}.`,
      missing.length > 0 && `Fill in ${missing.join(', ')} in ${plain(envFile)}.`,
      answers.mode === 'live' && 'This set-up trades real money. Give the key no right to withdraw.',
      `Next: tribunal doctor${flag}, then tribunal debate${flag}`,
    ),
  );
}
