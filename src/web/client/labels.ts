import type { Outcome } from '../../domain/records/prediction.js';
import { words } from './format.js';

export type Tone = 'up' | 'down' | 'good' | 'bad' | 'warn' | 'accent' | 'plain';

const NAMES: Record<string, string> = {
  onchain: 'On-chain',
  vote: 'Analysts’ vote',
  reward_risk: 'Reward/risk',
  judge_hold: 'Judge held',
  no_edge: 'No edge (Kelly)',
  table: 'Sizing table',
  exposure: 'Exposure cap',
  balance: 'Free balance',
  rsi_signal: 'RSI signal',
};

/** A role, a hold code or a limit, for people. */
export function nameOf(code: string): string {
  return Object.hasOwn(NAMES, code) ? (NAMES[code] as string) : words(code);
}

export const OUTCOMES: Record<Outcome, { tone: Tone; meaning: string }> = {
  pending: { tone: 'plain', meaning: 'Not scored yet.' },
  win: { tone: 'up', meaning: 'The trade made money after costs.' },
  loss: { tone: 'down', meaning: 'The trade lost money after costs.' },
  flat: { tone: 'plain', meaning: 'The price hardly moved.' },
  avoided_loss: { tone: 'plain', meaning: 'Staying out, or leaving, avoided a loss.' },
  missed_gain: { tone: 'plain', meaning: 'Staying out, or leaving, missed a gain.' },
  held_gain: { tone: 'plain', meaning: 'The position that was kept went on to gain.' },
  held_loss: { tone: 'plain', meaning: 'The position that was kept went on to lose.' },
  void: { tone: 'plain', meaning: 'There was nothing to score.' },
};

export function toneOf(value: number | string): Tone {
  return Number(value) === 0 ? 'plain' : Number(value) > 0 ? 'up' : 'down';
}
