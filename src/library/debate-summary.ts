import type { Case } from '../domain/debate/replies.js';
import { summarise } from '../domain/debate/summary.js';
import type { Facts } from '../domain/market/facts.js';
import type { Language } from '../domain/settings/settings.js';

/** With no facts both sides shrink to 0, and calling that balanced would report a finding that nobody made. */
export function debateSummary(bull: Case, bear: Case, facts: Facts, language: Language): string {
  if (Object.keys(facts).length > 0) return summarise(bull, bear, null, language).text;
  return language === 'zh'
    ? `多方自评 ${bull.statedConfidence}，空方自评 ${bear.statedConfidence}。context 中没有可供核实的事实。`
    : `Bull states ${bull.statedConfidence} and bear ${bear.statedConfidence}, unchecked: the context names no facts.`;
}
