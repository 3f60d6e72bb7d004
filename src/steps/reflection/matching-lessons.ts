import type { Briefing } from '../../domain/debate/briefing.js';
import type { RegimeName } from '../../domain/market/snapshot.js';
import { lessonsFor } from '../../domain/scoring/lessons.js';
import type { Core } from '../context.js';
import { SCOREBOOKS } from './collections.js';

export async function matchingLessons(core: Core, symbol: string, regime: RegimeName): Promise<Briefing['lessons']> {
  const scorebook = core.settings.scoring.lessons ? await core.store.get(SCOREBOOKS, symbol) : undefined;
  return scorebook ? lessonsFor(scorebook.value.lessons, regime, core.clock.now()) : [];
}
