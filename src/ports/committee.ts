import type { Briefing, Hearing } from '../domain/debate/briefing.js';
import type { Analyses, Analysis, Plea, Verdict } from '../domain/debate/replies.js';
import type { Advocate, Analyst } from '../domain/debate/roles.js';

/** The eight roles, each on `rules` or on a model. An analyst that fails is absent; the others throw a ModelError. */
export interface Committee {
  analyse(role: Analyst, briefing: Briefing): Promise<Analysis>;
  /** The analyst sees the others' reports, and defends or revises its own. */
  revise(role: Analyst, briefing: Briefing, analyses: Analyses): Promise<Analysis>;
  argue(side: Advocate, briefing: Briefing, analyses: Analyses): Promise<Plea>;
  judge(briefing: Briefing, hearing: Hearing): Promise<Verdict>;
}
