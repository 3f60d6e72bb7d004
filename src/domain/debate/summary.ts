import * as z from 'zod';
import type { Regime } from '../market/snapshot.js';
import type { Language } from '../settings/settings.js';
import type { Case } from './replies.js';

export const summarySchema = z.object({
  text: z.string(),
  /** Bull's confidence minus bear's, after the fact check. */
  netSentiment: z.number(),
  /** From -1 to 1 in a trend, else null. */
  regimeSignal: z.number().nullable(),
});
export type Summary = z.infer<typeof summarySchema>;

function regimeSignal({ name, adx, direction }: Regime, netSentiment: number): number | null {
  if (name !== 'TRENDING' || adx === null) return null;
  const signal = direction * Math.min(1, adx / 50) * (1 + (direction * netSentiment) / 100);
  return Math.round(1000 * Math.max(-1, Math.min(1, signal))) / 1000;
}

function verifiedShare(side: Case): string {
  return `${side.arguments.filter((argument) => argument.verified).length}/${side.arguments.length}`;
}

/** Written by code, so the summary costs no call and can add no claim of its own. */
export function summarise(bull: Case, bear: Case, regime: Regime | null, language: Language): Summary {
  const netSentiment = Math.round(bull.confidence - bear.confidence);
  const lean = Math.abs(netSentiment) < 10 ? 0 : netSentiment > 0 ? 1 : 2;
  const net = `${netSentiment > 0 ? '+' : ''}${netSentiment}`;
  const text =
    language === 'zh'
      ? `多方 ${bull.confidence}（${verifiedShare(bull)} 条论据已核实），空方 ${bear.confidence}（${verifiedShare(bear)} 条已核实）。净情绪 ${net}：${['势均力敌', '偏多', '偏空'][lean]}。`
      : `Bull ${bull.confidence} (${verifiedShare(bull)} arguments verified), bear ${bear.confidence} (${verifiedShare(bear)} verified). Net sentiment ${net}: ${['balanced', 'bullish', 'bearish'][lean]}.`;
  return { text, netSentiment, regimeSignal: regime && regimeSignal(regime, bull.confidence - bear.confidence) };
}
