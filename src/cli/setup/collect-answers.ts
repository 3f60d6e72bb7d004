import { isTradingVenue, TRADING_VENUES } from '../../adapters/ccxt/source.js';
import { InputError } from '../../domain/errors.js';
import { type AnswerName, type Answers, answerSchemas, QUESTIONS, type Question } from './questions.js';

export type Flags = Partial<Record<AnswerName, string>>;

/** `check` says what is wrong with an answer, if anything. */
export type Ask = (question: Question, check: (text: string) => string | undefined) => Promise<string>;

const NAMES = Object.keys(QUESTIONS) as AnswerName[];

function flagOf(name: AnswerName): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

function problemWith(name: AnswerName, text: string): string | undefined {
  return answerSchemas[name].safeParse(text).error?.issues[0]?.message;
}

function parseAnswer(name: AnswerName, text: string): Answers {
  const problem = problemWith(name, text);
  if (problem) throw new InputError(`${flagOf(name)}: ${problem}.`);
  return { [name]: answerSchemas[name].parse(text) };
}

/** A flag answers its question. The rest are asked, or take their defaults when there is nobody to ask. */
export async function collectAnswers(flags: Flags, ask: Ask | undefined): Promise<Answers> {
  // First, so that a mistyped flag does not come to light after the last question.
  const answers: Answers = Object.assign(
    {},
    ...NAMES.map((name) => flags[name] !== undefined && parseAnswer(name, flags[name])),
  );
  for (const name of NAMES) {
    const question = name in answers ? null : QUESTIONS[name](answers);
    if (!question) continue;
    const text = ask ? await ask(question, (typed) => problemWith(name, typed)) : question.fallback;
    if (text === undefined)
      throw new InputError(`${flagOf(name)} is needed. ${question.message}: such as ${question.example}.`);
    Object.assign(answers, parseAnswer(name, text));
  }
  const stray = (['model', 'baseUrl', 'price'] as const).find((name) => name in answers);
  if (stray && answers.backend === 'rules')
    throw new InputError(`${flagOf(stray)} needs a --backend other than rules.`);
  if (answers.mode !== 'paper' && !isTradingVenue(answers.exchange ?? '')) {
    throw new InputError(`--mode ${answers.mode} needs one of these exchanges: ${TRADING_VENUES.join(', ')}.`);
  }
  return answers;
}
