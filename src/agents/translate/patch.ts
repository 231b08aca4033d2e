import type { ToolCall } from '../../core/action.ts';
import { UserError } from '../../user-error.ts';

// The patch format of OpenAI's models, which Codex, Copilot CLI and OpenCode all apply.

const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to):\s*(.+)$/;
const MARKER = /^\*\*\* (Begin Patch|End Patch|End of File)$/;

export interface PatchedFile {
  kind: 'add' | 'update' | 'delete';
  path: string;
  movedTo?: string;
  /** As in a unified diff. */
  lines: string[];
}

const KINDS: Record<string, PatchedFile['kind']> = {
  'Add File': 'add',
  'Update File': 'update',
  'Delete File': 'delete',
};

/** Codex also counts U+0085 as white space. */
function trimmed(line: string): string {
  return line.replaceAll('\u0085', ' ').trim();
}

/** A hunk's text before the change (without the `+` lines), or after it (without the `-` lines). */
function side(lines: string[], without: '+' | '-'): string {
  return lines.flatMap((line) => (line[0] === without ? [] : line.slice(1))).join('\n');
}

function editsIn(lines: string[]): { old_string: string; new_string: string }[] {
  const hunks: string[][] = [[]];
  for (const line of lines) {
    if (line.startsWith('@@')) hunks.push([]);
    else hunks.at(-1)?.push(line);
  }
  return hunks.flatMap((hunk) => (hunk.length > 0 ? { old_string: side(hunk, '+'), new_string: side(hunk, '-') } : []));
}

/** The calls that would do to one file what the patch does. A move also reads the file, as `mv` does. */
export function fileCalls({ kind, path, movedTo, lines }: PatchedFile): ToolCall[] {
  const source = { file_path: path };
  if (kind === 'delete') return [{ tool: 'Delete', input: source }];
  if (kind === 'add') {
    return [{ tool: 'Write', input: { ...source, content: lines.map((line) => `${line.slice(1)}\n`).join('') } }];
  }
  const edits = editsIn(lines);
  const target = { file_path: movedTo ?? path };
  const edit =
    edits.length > 1
      ? { tool: 'MultiEdit', input: { ...target, edits } }
      : { tool: 'Edit', input: { ...target, ...edits[0] } };
  return movedTo ? [{ tool: 'Read', input: source }, edit, { tool: 'Delete', input: source }] : [edit];
}

/**
 * Throws for a patch that could touch a file which afk has not found. A header counts even with spaces around it.
 * `folder` is where relative paths start, if not in the call's own folder.
 */
export function patchCalls(patch: unknown, folder?: string): ToolCall[] {
  const files: PatchedFile[] = [];
  for (const [index, line] of (typeof patch === 'string' ? patch : '').trimEnd().split(/\r?\n/).entries()) {
    const bare = trimmed(line);
    const [, header = '', named = ''] = HEADER.exec(bare) ?? [];
    const path = folder && !/^(?:[\\/]|[a-z]:)/i.test(named) ? `${folder}/${named}` : named;
    const kind = KINDS[header];
    const file = files.at(-1);
    if (header === 'Move to' && file?.kind === 'update' && !file.movedTo) file.movedTo = path;
    else if (kind) files.push({ kind, path, lines: [] });
    else if (MARKER.test(bare)) continue;
    else if (line.startsWith('***') || /^\*\*\* [\w ]+:/.test(bare)) {
      throw new UserError(`afk cannot read line ${index + 1} of this patch, so it cannot tell which files it changes`);
    } else file?.lines.push(line);
  }
  if (files.length === 0) throw new UserError('this patch names no file');
  return files.flatMap(fileCalls);
}
