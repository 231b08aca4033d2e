import type { Block } from '../../approval/card/blocks.ts';
import { AT_TIMEOUT, cardOf } from '../../approval/card/card.ts';
import { questionFace } from '../../approval/card/face.ts';
import { distinctRules, isPermanent } from '../../approval/card/rule-menu.ts';
import type { Request, RequestOf } from '../../approval/request.ts';
import { formatDuration } from '../../text/duration.ts';
import { flowed } from '../../text/visible.ts';

type Paint = (style: 'bold' | 'dim' | 'green' | 'red', text: string) => string;

function blockLines(block: Block, paint: Paint): string[] {
  switch (block.kind) {
    case 'text':
      return block.text ? [flowed(block.text)] : [];
    case 'name':
      return [block.lead, block.text].filter(Boolean).join(' ').split('\n');
    case 'quote':
      return block.text.split('\n');
    case 'fields':
      return block.rows;
    case 'code': {
      const colours = block.language === 'diff' ? ({ '+': 'green', '-': 'red' } as const) : undefined;
      return block.text.split('\n').map((row) => {
        const colour = colours?.[row[0] as '+' | '-'];
        return colour ? paint(colour, row) : row;
      });
    }
    case 'list':
      return block.items.map(({ code, text, note }) =>
        paint('dim', `  ${flowed([code, text].filter(Boolean).join(': '))}${note ? ` (${note})` : ''}`),
      );
  }
}

/** A waiting request as the terminal shows it: all that its card holds, and the rules that `afk approve --all` offers. */
export function cardLines(request: Request, paint: Paint): string[] {
  // How far someone has come on the phone does not change what the terminal asks.
  const card = cardOf(
    'progress' in request.state ? { ...request, state: { ...request.state, progress: {} } } : request,
  );
  const { action, at = 0 } = card.timeout ?? {};
  const ending = `${action ? AT_TIMEOUT[action].toLowerCase() : 'lapses'} in ${formatDuration(Math.max(0, at - Date.now()))}`;
  const rules = distinctRules(request)
    .filter(isPermanent)
    .map(({ scope, yaml }) => `--all ${scope} saves ${flowed(yaml.replaceAll('- action: allow\n', ''))}`);
  const asked = request.kind === 'question' ? questionBlocks(request) : card.body;
  const notes = [
    ...card.footer.flatMap((block) => blockLines(block, paint)),
    ...rules,
    ...(card.task ? [`Task: ${card.task}`] : []),
  ];
  return [
    [paint('bold', card.id), card.source.join(' · '), card.title, paint('dim', ending)].join('  '),
    ...[...asked.flatMap((block) => blockLines(block, paint)), ...notes.map((note) => paint('dim', note))].map(
      (row) => `  ${row}`,
    ),
  ];
}

/** `afk approve` answers every question at once, so all are shown, each without its last line about tapping. */
function questionBlocks(request: RequestOf<'question'>): Block[] {
  return request.questions.flatMap((_, at) => questionFace(request, at).body.slice(0, -1));
}
