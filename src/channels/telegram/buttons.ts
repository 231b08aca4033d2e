import type { InlineKeyboardButton } from 'grammy/types';
import type { LearningScope, QuestionRequest, Request } from '../../approval/request.ts';
import { plainLine } from './markup.ts';
import { MOST_OPTIONS, type Progress } from './questions.ts';

export type Verb =
  | ('approve' | 'approve-edits' | 'deny' | 'hand-back' | 'continue')
  | ('scopes' | 'back' | LearningScope | 'undo')
  | ('pick' | 'drop' | 'done')
  | 'test';

/** What a button stands for. It comes back from the network, so every part is checked again before use. */
export interface Press {
  verb: Verb;
  id: string;
  question: number;
  option: number;
}

export const SCOPE_LABELS: Record<LearningScope, string> = { exact: 'Exact', pattern: 'Pattern', session: 'Session' };
const STYLES: Partial<Record<Verb, 'success' | 'danger'>> = { approve: 'success', deny: 'danger' };

export function button(text: string, verb: Verb, id: string, ...numbers: number[]): InlineKeyboardButton {
  return { text, callback_data: [verb, id, ...numbers].join(' '), style: STYLES[verb] };
}

export function readPress(data: string): Press {
  const [verb, id = '', question, option] = data.split(' ');
  return { verb: verb as Verb, id, question: Number(question), option: Number(option) };
}

function optionButtons({ id, questions }: QuestionRequest, { answers, picked }: Progress): InlineKeyboardButton[][] {
  const { options = [], multiSelect = false } = questions[answers.length] ?? {};
  const rows = options.slice(0, MOST_OPTIONS).map(({ label }, index) => {
    const text = plainLine(label, 60).trim() || `Option ${index + 1}`;
    const isPicked = multiSelect && picked.has(index);
    return [button(isPicked ? `✓ ${text}` : text, isPicked ? 'drop' : 'pick', id, answers.length, index)];
  });
  return multiSelect ? [...rows, [button('Done', 'done', id, answers.length)]] : rows;
}

/** The buttons of a card that waits. */
export function buttonsOf(request: Request, progress: Progress, canLearn: boolean): InlineKeyboardButton[][] {
  const { id } = request;
  const verdicts = [button('Approve', 'approve', id), button('Deny', 'deny', id)];
  const handBack = button('Ask Claude UI', 'hand-back', id);
  switch (request.kind) {
    case 'call': {
      const further = [
        ...(canLearn ? [button('Allow All', 'scopes', id)] : []),
        ...(request.canHandBack ? [handBack] : []),
      ];
      return further.length > 0 ? [verdicts, further] : [verdicts];
    }
    case 'plan':
      return [verdicts, [button('Approve and accept edits', 'approve-edits', id)], [handBack]];
    case 'question':
      return [...optionButtons(request, progress), [handBack]];
    case 'follow-up':
      return request.after === 'start'
        ? [[button('Continue', 'hand-back', id)]]
        : [[button('Continue', 'continue', id), button('Finish', 'hand-back', id)]];
  }
}
