import { readFileSync } from 'node:fs';
import { fieldsIn } from '../../text/json.ts';

const MARK = '"additionalWorkingDirectories":';

function foldersIn(line: string): unknown {
  const { type, attachment } = fieldsIn(line);
  const { type: kind, snapshot } = Object(attachment);
  return type === 'attachment' && kind === 'environment' ? snapshot?.additionalWorkingDirectories : undefined;
}

/**
 * The folders from `--add-dir`, `/add-dir` and `additionalDirectories`. No payload or variable names them, but the
 * transcript has the whole list each time it changes. That is not documented, so anything unexpected counts as none.
 */
export function addedFolders(transcript: string): string[] {
  let text: Buffer;
  try {
    text = readFileSync(transcript);
  } catch {
    return [];
  }
  for (let at = text.lastIndexOf(MARK); at >= 0; ) {
    const [start, end] = [text.lastIndexOf('\n', at) + 1, text.indexOf('\n', at)];
    const folders = foldersIn(text.toString('utf8', start, end < 0 ? undefined : end));
    if (Array.isArray(folders)) return folders.filter((folder) => typeof folder === 'string');
    at = start > 0 ? text.lastIndexOf(MARK, start - 1) : -1;
  }
  return [];
}
