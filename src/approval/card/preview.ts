import { structuredPatch } from 'diff';
import type { Action, Call, FileChange, Replacement } from '../../core/action.ts';
import type { Redactor } from '../../secrets/redact.ts';
import { visibleLine } from '../../text/visible.ts';
import type { Preview } from '../request.ts';

const VERBS: Record<FileChange['kind'], string> = {
  write: 'write a whole file',
  edit: 'edit a file',
  delete: 'delete a file',
};

function marked(mark: string, text: string): string[] {
  return text === ''
    ? []
    : text
        .replace(/\n$/, '')
        .split('\n')
        .map((row) => mark + row);
}

function diffOfReplacement({ before, after }: Replacement): string {
  // Finding the shortest diff is quadratic, so a sweeping change is shown as all out and all in.
  const options = { context: 2, maxEditLength: 300 };
  const patch = before && after && structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', options);
  if (!patch) return [...marked('-', before), ...marked('+', after)].join('\n');
  return patch.hunks.map((hunk) => hunk.lines.join('\n')).join('\n@@\n');
}

function diffOf(change: FileChange): string {
  if (change.kind === 'delete') return '';
  if (change.kind === 'write') return marked('+', change.content).join('\n') || '(empty)';
  const isAlone = change.replacements.length === 1;
  const headingOf = ({ everywhere }: Replacement): string => {
    if (everywhere) return '@@ everywhere\n';
    return isAlone ? '' : '@@\n';
  };
  return change.replacements.map((each) => headingOf(each) + diffOfReplacement(each)).join('\n');
}

function changesPreview(changes: FileChange[]): Omit<Preview, 'fields'> {
  const [only] = changes;
  if (only && changes.length === 1) {
    return { verb: VERBS[only.kind], targets: [only.path], body: { text: diffOf(only), language: 'diff' } };
  }
  const text = changes.map((change) => `=== ${change.kind} ${visibleLine(change.path)}\n${diffOf(change)}`).join('\n');
  return {
    verb: `change ${changes.length} files`,
    targets: changes.map(({ path }) => path),
    body: { text, language: 'diff' },
  };
}

function actionPreview(action: Action, tool: string): Omit<Preview, 'fields'> {
  switch (action.kind) {
    case 'shell': {
      const language = action.dialect === 'powershell' ? 'powershell' : 'bash';
      const verb = action.unsandboxed ? 'run a command outside the sandbox' : 'run a command';
      return { verb, targets: [], body: { text: action.text, language } };
    }
    case 'read':
      return { verb: 'read a file', targets: action.paths };
    case 'search':
      return { verb: 'search files', targets: action.paths };
    case 'fetch':
      return { verb: 'fetch a page', targets: action.urls };
    case 'change':
      return changesPreview(action.changes);
    default:
      return { verb: `use ${visibleLine(tool, 80)}`, targets: [] };
  }
}

/** The whole of a call, redacted. Nothing is cut here, so that a cut cannot leave half of a secret unrecognised. */
export function previewOf({ tool, action, details }: Call, hide: Redactor): Preview {
  const { verb, targets, body } = actionPreview(action, tool);
  const isKnown = targets.length > 0 || body !== undefined;
  return {
    verb: hide(verb),
    targets: targets.map((target) => visibleLine(hide(target))),
    body: body?.text ? { ...body, text: hide(body.text) } : undefined,
    // Values stay JSON, so that a line break in one cannot pose as another field.
    fields: Object.entries(details)
      .filter(([, value]) => !(isKnown && value === false))
      .map(([name, value]) =>
        hide(`${/^[\w.-]+$/.test(name) ? name : JSON.stringify(name)}: ${JSON.stringify(value)}`),
      ),
  };
}
