import { structuredPatch } from 'diff';
import type { ToolCall } from '../../core/action.ts';
import { plainLine, safe } from './markup.ts';

/** The whole of a call, as texts that are `safe` to send. */
interface Preview {
  /** Completes "Claude wants to". */
  action: string;
  /** A path or a URL. */
  target?: string;
  body?: { text: string; language: 'bash' | 'powershell' | 'diff' };
  /** Every other field of the input, as `name: value`. */
  fields: string[];
}

type Input = Record<string, unknown>;

function marked(mark: string, text: string): string[] {
  return text === ''
    ? []
    : text
        .replace(/\n$/, '')
        .split('\n')
        .map((row) => mark + row);
}

function diffOf(before: string, after: string): string {
  // Finding the shortest diff is quadratic, so a sweeping change is shown as all out and all in.
  const patch = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', { context: 2, maxEditLength: 300 });
  if (!patch) return [...marked('-', before), ...marked('+', after)].join('\n');
  return patch.hunks.map((hunk) => hunk.lines.join('\n')).join('\n@@\n');
}

function isEdit(edit: unknown): edit is { old_string: string; new_string: string; replace_all?: unknown } {
  const { old_string, new_string } = (edit ?? {}) as Input;
  return typeof old_string === 'string' && typeof new_string === 'string';
}

/** The main parts of a call to a tool that afk knows, and the fields that they leave out. */
function partsOf({ tool, input }: ToolCall): Omit<Preview, 'fields'> & { rest: Input } {
  const { command, ...besideCommand } = input;
  if (typeof command === 'string' && ['Bash', 'Monitor', 'PowerShell'].includes(tool)) {
    const body = { text: command, language: tool === 'PowerShell' ? 'powershell' : 'bash' } as const;
    return { action: tool === 'Monitor' ? 'run and watch a command' : 'run a command', body, rest: besideCommand };
  }
  const { url, ...besideUrl } = input;
  if (tool === 'WebFetch' && typeof url === 'string') return { action: 'fetch a page', target: url, rest: besideUrl };
  const { [tool === 'NotebookEdit' ? 'notebook_path' : 'file_path']: target, ...besidePath } = input;
  const other = { action: `use ${plainLine(tool, 80)}`, rest: input };
  if (typeof target !== 'string') return other;
  const change = (action: string, text: string, rest: Input): ReturnType<typeof partsOf> => ({
    action,
    target,
    body: { text, language: 'diff' },
    rest,
  });
  const { content, ...besideContent } = besidePath;
  const { edits, ...besideEdits } = besidePath;
  const { new_source, ...besideSource } = besidePath;
  if (tool === 'NotebookEdit' && typeof new_source === 'string') {
    return change('edit a notebook', marked('+', new_source).join('\n'), besideSource);
  }
  if (tool === 'Read') return { action: 'read a file', target, rest: besidePath };
  if (tool === 'Write' && typeof content === 'string') {
    return change('write a whole file', marked('+', content).join('\n') || '(empty)', besideContent);
  }
  if (tool === 'Edit' && isEdit(besidePath)) {
    const { old_string, new_string, ...rest } = besidePath;
    return change('edit a file', diffOf(old_string, new_string), rest);
  }
  if (tool === 'MultiEdit' && Array.isArray(edits) && edits.every(isEdit)) {
    const diffs = edits.map(
      (edit) => `@@${edit.replace_all ? ' everywhere' : ''}\n${diffOf(edit.old_string, edit.new_string)}`,
    );
    return change('edit a file', diffs.join('\n'), besideEdits);
  }
  return other;
}

export function previewOf(call: ToolCall): Preview {
  const { action, target, body, rest } = partsOf(call);
  const isKnown = Boolean(target ?? body);
  return {
    action,
    target: target && safe(target).replaceAll('\n', '\\n'),
    body: body?.text ? { ...body, text: safe(body.text) } : undefined,
    // Values stay JSON, so that a line break in one cannot pose as another field.
    fields: Object.entries(rest)
      .filter(([, value]) => !(isKnown && value === false))
      .map(([name, value]) =>
        safe(`${/^[\w.-]+$/.test(name) ? name : JSON.stringify(name)}: ${JSON.stringify(value)}`),
      ),
  };
}

/** The call in a few words, not yet escaped. */
export function summaryOf({ tool, input }: ToolCall, width: number): string {
  if (tool === 'Bash' && typeof input.command === 'string') return plainLine(input.command, width);
  const subject = [input.command, input.file_path, input.notebook_path, input.url].find(
    (value) => typeof value === 'string',
  );
  return plainLine(`${tool} ${subject ?? JSON.stringify(input)}`, width);
}
