import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Workspace } from '../../../core/session.ts';
import { type TranscriptFile, transcriptsAt } from '../../history/transcript.ts';
import { claudeFolder, projectFolderName } from '../settings-files.ts';

/** Claude Code cuts a longer folder name, and adds a hash. */
const LONGEST_NAME = 200;

/**
 * Of sessions that started in `root` or below it; without `root`, of all. A folder's name does not tell `shop/api`
 * from `shop-api`, so the caller still has to check where each session ran.
 */
export function projectTranscripts(workspace: Workspace, root = ''): TranscriptFile[] {
  const projects = join(claudeFolder(workspace), 'projects');
  const name = projectFolderName(root).slice(0, LONGEST_NAME);
  return (existsSync(projects) ? readdirSync(projects, { withFileTypes: true }) : [])
    .filter((folder) => folder.isDirectory() && folder.name.startsWith(name))
    .flatMap((folder) => transcriptsAt(join(projects, folder.name)));
}
