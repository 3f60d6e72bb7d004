import { stringify } from 'yaml';
import { lines } from '../../domain/chat/format.js';
import type { Answers } from './questions.js';

function entry(key: string, value: unknown, comment = ''): string | null {
  if (value === undefined) return null;
  const text = stringify(value, { collectionStyle: 'flow', lineWidth: 0, blockQuote: false }).trim();
  return comment ? `${`${key}: ${text}`.padEnd(28)}  # ${comment}` : `${key}: ${text}`;
}

/** Only what was asked. Every other setting keeps its default, and so follows later versions. */
export function configText(answers: Answers): string {
  return lines(
    '# Tribunal settings. config.example.yaml lists every setting. Secrets belong in .env, never here.',
    entry('symbols', answers.symbols),
    entry('capital', answers.capital, 'the most that Tribunal may trade with'),
    entry('language', answers.language, 'en | zh'),
    '',
    'exchange:',
    entry('  id', answers.exchange),
    entry('  market', answers.marketType, 'spot | perpetual'),
    entry('  mode', answers.mode, 'paper | demo | live (real money)'),
    '',
    'llm:',
    entry('  backend', answers.backend, 'rules | openai | groq | ollama | deepseek | openrouter | compatible'),
    entry('  model', answers.model),
    entry('  baseUrl', answers.baseUrl),
    entry('  price', answers.price, 'US dollars a million tokens'),
    '',
    'schedule:',
    entry('  timezone', answers.timezone, 'debates at 08:00, 12:00, 16:00 and 20:00, unless cron is set'),
    '',
  );
}
