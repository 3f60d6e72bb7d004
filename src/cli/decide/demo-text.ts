import type { Trade } from '../../domain/records/trade.js';
import { paint } from '../output.js';
import { figure } from './verdict-text.js';

export const SIMULATED =
  'The market is SIMULATED from a fixed seed and every role runs on rules. It says nothing about real returns.';

/** In a checkout the command is not on the PATH, but npx finds it. */
const COMMAND = process.env.npm_lifecycle_event === undefined ? 'tribunal' : 'npx tribunal';

const NEXT_STEPS = [
  ['debate BTC/USDT', 'one decision on live public data, on paper, with no key'],
  ['init', 'choose a model (OpenAI, Groq, Ollama, …) and write config.yaml'],
  ['doctor', 'check keys, model, feeds and exchange'],
  ['run', 'keep deciding on a schedule'],
] as const;

export function demoEnding(trade: Trade | undefined, report: string): string {
  return [
    '',
    ...(trade ? [`The simulated trade closed at ${figure(trade.pnl)} USDT, after ${figure(trade.fees)} in fees.`] : []),
    `Its chart and every debate are in ${paint('underline', report)}. Your own account was not touched.`,
    '',
    paint('bold', 'Go on to live data and a model'),
    ...NEXT_STEPS.map(([command, what]) => `  ${paint('cyan', `${COMMAND} ${command.padEnd(16)}`)} ${what}`),
  ].join('\n');
}
