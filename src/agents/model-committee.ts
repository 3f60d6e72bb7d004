import type { Briefing } from '../domain/debate/briefing.js';
import { type Absence, type Analyses, type Analysis, isReport } from '../domain/debate/replies.js';
import { ANALYSTS, type Analyst, type Role } from '../domain/debate/roles.js';
import { InputError, ModelError } from '../domain/errors.js';
import type { Settings } from '../domain/settings/settings.js';
import type { Committee } from '../ports/committee.js';
import type { Knowledge } from '../ports/knowledge.js';
import type { Model } from '../ports/model.js';
import { ask, type Clerk } from './ask.js';
import { masker, type Quoter, quoter, ROOM } from './prompts/quoting.js';
import { readingFor } from './prompts/reading.js';
import { bareFacts, explainedFacts, type Framing, hasData, situationSlots } from './prompts/situation.js';
import { sizingText } from './prompts/sizing-text.js';
import { fill, type Templates } from './prompts/templates.js';
import {
  consensusText,
  debateText,
  guestLines,
  headlineLines,
  lessonLines,
  passageLines,
  reportLines,
} from './prompts/testimony.js';
import { pleaForm } from './replies/plea-form.js';
import { reportForm } from './replies/report-form.js';
import { verdictForm } from './replies/verdict-form.js';
import { noData } from './rules/analysts.js';

export interface Seating extends Framing {
  settings: Settings;
  /** A role with no model here is answered by `rules`. */
  models: Partial<Record<Role, Model>>;
  rules: Committee;
  templates: Templates;
  knowledge: Knowledge;
  clerk: Clerk;
}

/** A note that cannot be read silences an analyst as a failed call does, and its message must reach the user too. */
function absence(error: unknown): Absence {
  if (error instanceof ModelError || error instanceof InputError) return { absent: error.message, failed: true };
  throw error;
}

/** The committee with each role on its own model, or on `rules`. */
export function modelCommittee(seating: Seating): Committee {
  const { settings, models, rules, templates, knowledge, clerk } = seating;

  function quoting(briefing: Briefing, write: (quoter: Quoter) => string): (scale: number) => string {
    const mask = seating.masked ? masker(briefing.symbol) : String;
    return (scale) => write(quoter(scale, mask));
  }

  /** A first report, or with `heard` a revised one. */
  async function report(model: Model, role: Analyst, briefing: Briefing, heard?: Analyses): Promise<Analysis> {
    const since = clerk.clock.now();
    const passages = await readingFor(knowledge, role, briefing, settings.knowledge.passages);
    const prompt = quoting(briefing, (quoter) => {
      const first = fill(templates, role, {
        ...situationSlots(briefing, seating, quoter, explainedFacts(role, briefing)),
        reading: passageLines(passages, quoter),
        headlines: role === 'sentiment' ? headlineLines(briefing, quoter, seating.masked) : '',
      });
      if (!heard) return first;
      const others = ANALYSTS.filter((other) => other !== role);
      const own_report = reportLines([role], heard, quoter, ROOM.reportForJudge);
      const reports = reportLines(others, heard, quoter, ROOM.reportForJudge);
      return `${first}\n\n${fill(templates, 'revision', { own_report, reports })}`;
    });
    const purpose = heard ? 'revision' : 'answer';
    const inquiry = { decisionId: briefing.id, role, purpose, form: reportForm(role), prompt, since } as const;
    return { ...(await ask(model, inquiry, clerk)), passages: passages.map(({ id }) => id) };
  }

  return {
    async analyse(role, briefing) {
      const model = models[role];
      if (!model) return rules.analyse(role, briefing);
      if (seating.questionOnly || hasData(role, briefing.snapshot)) return report(model, role, briefing).catch(absence);
      return noData(settings.language, role);
    },

    async revise(role, briefing, analyses) {
      const model = models[role];
      if (!model) return rules.revise(role, briefing, analyses);
      return isReport(analyses[role]) ? report(model, role, briefing, analyses).catch(absence) : analyses[role];
    },

    async argue(side, briefing, analyses) {
      const model = models[side];
      if (!model) return rules.argue(side, briefing, analyses);
      const prompt = quoting(briefing, (quoter) =>
        fill(templates, side, {
          ...situationSlots(briefing, seating, quoter, bareFacts(briefing.snapshot)),
          reports: reportLines(ANALYSTS, analyses, quoter, ROOM.reportForPeers),
        }),
      );
      return ask(model, { decisionId: briefing.id, role: side, purpose: 'answer', form: pleaForm, prompt }, clerk);
    },

    async judge(briefing, hearing) {
      if (!models.judge) return rules.judge(briefing, hearing);
      const { analyses, debate } = hearing;
      const prompt = quoting(briefing, (quoter) =>
        fill(templates, 'judge', {
          ...situationSlots(briefing, seating, quoter, bareFacts(briefing.snapshot), true),
          sizing: sizingText(settings, briefing),
          consensus: consensusText(hearing),
          reports: reportLines(ANALYSTS, analyses, quoter, ROOM.reportForJudge),
          // The judge reads the news itself only when nobody has read it for the judge.
          headlines: isReport(analyses.sentiment) ? '' : headlineLines(briefing, quoter, seating.masked),
          guests: guestLines(hearing, quoter),
          debate_summary: debate ? debateText(debate, quoter) : '',
          regime_signal: String(debate?.summary.regimeSignal ?? ''),
          lessons: lessonLines(briefing, quoter),
        }),
      );
      return ask(
        models.judge,
        { decisionId: briefing.id, role: 'judge', purpose: 'answer', form: verdictForm, prompt },
        clerk,
      );
    },
  };
}
