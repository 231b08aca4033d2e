import type { Answer, QuestionRequest } from '../../approval/request.ts';
import { line, lines, paragraphs, prose } from './markup.ts';

/** How far a person has come through a request's questions. */
export interface Progress {
  answers: string[];
  /** The options ticked so far in the current question. */
  picked: Set<number>;
}

export const MOST_OPTIONS = 20;

/** Records the current question's answer: the ticked options, then any text. Gives the whole answer after the last. */
export function completeQuestion(
  { questions }: QuestionRequest,
  progress: Progress,
  text?: string,
): Answer | undefined {
  const options = questions[progress.answers.length]?.options ?? [];
  const labels = options.filter((_, index) => progress.picked.has(index)).map(({ label }) => label);
  const answers = [...progress.answers, [...labels, ...(text ? [text] : [])].join(', ')];
  if (answers.length >= questions.length) {
    const entries = questions.map(({ question }, index) => [question, answers[index] ?? '']);
    return { kind: 'choices', answers: Object.fromEntries(entries) };
  }
  progress.answers = answers;
  progress.picked.clear();
  return undefined;
}

export function currentQuestion({ questions }: QuestionRequest, { answers }: Progress): string {
  const current = questions[answers.length];
  if (!current) return '';
  const options = current.options.slice(0, MOST_OPTIONS);
  const room = Math.floor(1800 / Math.max(options.length, 3));
  const position = questions.length > 1 && `Question ${answers.length + 1} of ${questions.length}`;
  const heading = [position, current.header && line(current.header, 40)].filter(Boolean).join(' · ');
  return paragraphs(
    lines(heading && `<i>${heading}</i>`, prose(current.question, 700)),
    lines(
      ...options.map(({ label, description }) => {
        const name = `• <b>${line(label, Math.floor(room / 3))}</b>`;
        return description ? `${name}: ${line(description, Math.floor((room * 2) / 3) - 5)}` : name;
      }),
    ),
    `${current.multiSelect ? 'Tick any and tap Done' : 'Tap one'}, or reply with your own answer.`,
  );
}

/** Every question, with its answer if it got one. */
export function questionsAndAnswers({ questions }: QuestionRequest, answers: Record<string, string> = {}): string {
  const pairs = questions
    .slice(0, 6)
    .map(({ question }) =>
      lines(prose(question, 220), Object.hasOwn(answers, question) && `→ <b>${line(answers[question] ?? '', 200)}</b>`),
    );
  return paragraphs(...pairs);
}
