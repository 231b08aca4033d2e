import { isAbsolute, relative } from 'node:path';
import { answersIn, titlesOf } from '../../agents/agent.ts';
import { visible } from '../../text/visible.ts';
import { outcomeOf } from '../outcome.ts';
import type { Ask, CardProgress, Request, RequestOf } from '../request.ts';
import { type Block, type Button, type ListItem, plain, quoted, strong } from './blocks.ts';
import { offeredRules, ruleMenu } from './rule-menu.ts';
import { safeLine } from './wording.ts';

const MOST_OPTIONS = 20;

/** What a card asks, and the answers that it offers. */
export interface Face {
  title: string;
  /** A channel that cuts this to fit has to deliver the whole text another way, such as in a file. */
  body: Block[];
  buttons: Button[][];
}

export function faceOf(request: Request, progress: CardProgress): Face {
  const { subagent, agent } = request.origin;
  const { model } = titlesOf(agent);
  const who = subagent ? `Subagent ${safeLine(subagent, 30)}` : model;
  const verdicts = [
    { label: 'Approve', action: 'approve' },
    { label: 'Deny', action: 'deny' },
  ];
  // A dialog that is on screen has the question already.
  const handBack = request.terminal === 'later' ? [{ label: `Ask ${model} UI`, action: 'hand-back' }] : [];
  switch (request.kind) {
    case 'call': {
      const title = `${who} wants to ${safeLine(request.preview.verb, 90)}`;
      if (progress.choosingRule) return { title, ...ruleMenu(request) };
      const further = [
        ...(offeredRules(request).length > 0 ? [{ label: 'Allow All', action: 'rules' }] : []),
        ...handBack,
      ];
      return { title, body: callBlocks(request), buttons: [verdicts, further] };
    }
    case 'plan': {
      const withEdits = { label: 'Approve and accept edits', action: 'approve-edits' };
      return { title: `${who} has a plan`, body: quoted(request.plan), buttons: [verdicts, [withEdits], handBack] };
    }
    case 'question': {
      const { body, buttons } = questionFace(request, progress.chosen?.length ?? 0, progress.ticked);
      const asked = request.state.kind === 'ended' ? questionsAndAnswers(request) : body;
      return { title: `${who} has a question`, body: asked, buttons: [...buttons, handBack] };
    }
    case 'follow-up': {
      const isNew = request.after === 'start';
      const buttons = [
        { label: 'Continue', action: isNew ? 'hand-back' : 'continue' },
        ...(isNew ? [] : [{ label: 'Finish', action: 'hand-back' }]),
      ];
      return {
        title: request.error
          ? `${who} stopped on an error: ${safeLine(request.error, 60)}`
          : `${who} has ${isNew ? 'started' : 'finished'}`,
        body: quoted(request.message),
        buttons: [buttons],
      };
    }
  }
}

function callBlocks({ preview, facts = [], asks, origin: { cwd, root } }: RequestOf<'call'>): Block[] {
  const { targets, body, fields } = preview;
  const blocks: (Block | false | undefined)[] = [
    ...facts.map((fact) => plain(visible(fact))),
    targets.length > 0 && { kind: 'name', text: visible(targets.join('\n')) },
    body && { kind: 'code', text: visible(body.text), language: body.language },
    fields.length > 0 && { kind: 'fields', rows: fields.map(visible) },
    cwd !== root && { kind: 'name', lead: 'in', text: safeLine(within(root, cwd)) },
    asks.length > 0 && {
      kind: 'list',
      heading: 'Why it asks',
      noun: 'part',
      items: weightiest(asks).map((ask) => askItem(ask, root)),
    },
  ];
  return blocks.filter((block) => block !== false && block !== undefined);
}

function within(root: string, path: string): string {
  const inner = isAbsolute(path) ? relative(root, path) : path;
  return inner.startsWith('..') || isAbsolute(inner) ? path : inner;
}

/** One ask for each part. Those that a rule raised come first, so a crowd of unmatched parts cannot bury them. */
function weightiest(asks: Ask[]): Ask[] {
  const weight = ({ rule }: Ask): number => (rule ? (rule.preset ? 1 : 2) : 0);
  const byPart = new Map<string, Ask>();
  for (const ask of asks.toSorted((a, b) => weight(b) - weight(a)))
    if (!byPart.has(ask.part)) byPart.set(ask.part, ask);
  return [...byPart.values()];
}

function askItem({ part, reason, rule }: Ask, root: string): ListItem {
  const file = rule && (isAbsolute(rule.file) ? `${within(root, rule.file)}:${rule.line}` : rule.file);
  return { code: visible(part), text: visible(reason), note: rule && safeLine(`rule ${rule.id}, ${file}`) };
}

export function questionFace(
  { questions }: RequestOf<'question'>,
  at: number,
  ticked: number[] = [],
): Omit<Face, 'title'> {
  const { question = '', header, options = [], multiSelect } = questions[at] ?? {};
  const shown = options.slice(0, MOST_OPTIONS);
  const heading = [questions.length > 1 && `Question ${at + 1} of ${questions.length}`, header && safeLine(header, 40)];
  const buttons = shown.map(({ label }, index) => {
    const name = safeLine(label, 60).trim() || `Option ${index + 1}`;
    const isTicked = ticked.includes(index);
    return [{ label: isTicked ? `✓ ${name}` : name, action: `${isTicked ? 'drop' : 'pick'} ${at} ${index}` }];
  });
  const items = shown.map(({ label, description }) => ({
    text: `• ${safeLine([label, description].filter(Boolean).join(': '))}`,
  }));
  return {
    body: [
      strong(heading.filter(Boolean).join(' · ')),
      plain(visible(question)),
      { kind: 'list', noun: 'option', items },
      plain(`${multiSelect ? 'Tick any and tap Done' : 'Tap one'}, or reply with your own answer.`),
    ],
    buttons: multiSelect ? [...buttons, [{ label: 'Done', action: `done ${at}` }]] : buttons,
  };
}

/** Every question, with its answer if it got one. */
function questionsAndAnswers(request: RequestOf<'question'>): Block[] {
  const outcome = outcomeOf(request);
  const chosen = outcome?.kind === 'answered' && outcome.answer.kind === 'choices' ? outcome.answer.chosen : [];
  const items = answersIn(request.questions, chosen).flatMap(([question, answer]) => [
    { text: safeLine(question, 220) },
    ...(answer ? [{ text: `→ ${safeLine(answer, 200)}` }] : []),
  ]);
  return [{ kind: 'list', noun: 'line', items }];
}
