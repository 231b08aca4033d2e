import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { claudeFolder } from '../claude/settings-files.ts';

/**
 * Whether the client is in a turn, by the status file that it keeps for each process. No hook says that a turn is really
 * over. The file is not documented, so undefined, for none that can be read, must be safe for every caller.
 */
export function isInTurn(home: string, pid: number): boolean | undefined {
  try {
    const { status } = JSON.parse(readFileSync(join(claudeFolder(home), 'sessions', `${pid}.json`), 'utf8'));
    return status === undefined ? undefined : status === 'busy' || status === 'waiting';
  } catch (error) {
    // A file caught half written is changing, so look again.
    return error instanceof SyntaxError ? true : undefined;
  }
}
