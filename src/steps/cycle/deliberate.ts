import * as z from 'zod';
import { consensusOf } from '../../domain/debate/consensus.js';
import { checkFacts } from '../../domain/debate/fact-check.js';
import { type Analysis, isReport } from '../../domain/debate/replies.js';
import { ADVOCATES, type Advocate, ANALYSTS, type Analyst } from '../../domain/debate/roles.js';
import { messageOf } from '../../domain/errors.js';
import type { With } from '../context.js';
import { briefingOf, firstAnalyses, hearingOf, REVISED, requireQuorum } from './hearing.js';
import { MAX_ERROR_CHARACTERS, type PartName } from './parts.js';
import { idEvent, perform, type Step, type Task } from './wrapper.js';

type Needs = With<'committee'>;

const REPORTS = ['survey', 'guests', ...ANALYSTS] as const;

/** The run goes on without an analyst, so its part is the only place for the cause. */
async function orAbsent(analyse: () => Promise<Analysis>): Promise<Analysis> {
  try {
    return await analyse();
  } catch (error) {
    return { absent: messageOf(error).slice(0, MAX_ERROR_CHARACTERS), failed: true };
  }
}

export function analyseStep(role: Analyst): Step<Needs, Analyst> {
  return {
    needs: ['survey'],
    saves: role,
    run: ({ committee }, run) => orAbsent(() => committee.analyse(role, briefingOf(run))),
  };
}

/** Only analysts that reported, and only when they conflict, are asked again. The others' reports stand. */
export function reviseStep(role: Analyst): Step<Needs, `revised_${Analyst}`> {
  return {
    needs: REPORTS,
    saves: `revised_${role}`,
    async run({ committee }, run) {
      const analyses = firstAnalyses(run);
      const asked = isReport(analyses[role]) && consensusOf(Object.values(analyses)).conflicting;
      return asked
        ? orAbsent(() => committee.revise(role, briefingOf(run), analyses))
        : { absent: 'not asked', failed: false };
    },
  };
}

/** Neither side is given the other's case. */
export function argueStep(side: Advocate): Step<Needs, Advocate> {
  return {
    needs: REPORTS,
    saves: side,
    async run({ committee }, run) {
      const briefing = briefingOf(run);
      const plea = await committee.argue(side, briefing, requireQuorum(firstAnalyses(run)));
      return checkFacts(plea, briefing.snapshot.facts);
    },
  };
}

export const judgeStep: Step<Needs, 'verdict'> = {
  needs: [...REPORTS, ...REVISED, ...ADVOCATES],
  saves: 'verdict',
  async run({ committee, settings }, run) {
    const hearing = hearingOf(run, settings.language);
    requireQuorum(hearing.analyses);
    return committee.judge(briefingOf(run), hearing);
  },
};

function roleTask<Role extends string>(
  roles: readonly Role[],
  stepFor: (role: Role) => Step<Needs, PartName>,
): Task<Needs> {
  const roleEvent = idEvent.extend({ role: z.enum(roles) });
  return async (context, event) => {
    const { id, role } = roleEvent.parse(event);
    await perform(context, id, stepFor(role as Role));
    return { id };
  };
}

export const analyseTask = roleTask(ANALYSTS, analyseStep);
export const reviseTask = roleTask(ANALYSTS, reviseStep);
export const argueTask = roleTask(ADVOCATES, argueStep);

export const judgeTask: Task<Needs> = async (context, event) => {
  const { id } = idEvent.parse(event);
  await perform(context, id, judgeStep);
  return { id };
};
