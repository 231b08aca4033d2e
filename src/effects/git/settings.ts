import { posix } from 'node:path';
import { UNKNOWN } from '../../core/effect.ts';
import { repositoryOf } from '../branches.ts';
import { resolvePath, textOf } from '../file-effects.ts';
import type { Site } from '../trace.ts';

/** A key is spelled as `git config --list` prints it: in lower case, but for its middle part. */
export type GitSetting = [key: string, value: string];

const MOST_INCLUDES = 4;

/** What git's config files say at a point of a call. A later setting wins. */
export function gitSettings(site: Site): GitSetting[] {
  const { cwd, trace } = site;
  const { home } = trace.world;
  const repository = cwd.includes(UNKNOWN) ? undefined : repositoryOf(cwd, trace);
  const files = ['/etc/gitconfig', `${home}/.config/git/config`, `${home}/.gitconfig`];
  if (repository) files.push(`${repository.commonDir}/config`, `${repository.gitDir}/config.worktree`);
  return files.flatMap((file) => settingsInFile(file, site, 0));
}

/** A setting under `includeIf` may not apply, so its value is unknown. */
function settingsInFile(file: string, site: Site, depth: number): GitSetting[] {
  const text = depth > MOST_INCLUDES ? '' : (textOf(file, site.trace) ?? '');
  let section = '';
  return text
    .replace(/\\\r?\n/g, '')
    .split(/\r?\n/)
    .flatMap((line): GitSetting[] => {
      const [, header, subsection, name, raw = 'true'] =
        /^\s*(?:\[([\w.-]+)(?:\s+"(.*?)")?\s*\]\s*)?(?:([\w-]+)\s*(?:=\s*(.*))?)?/.exec(line) ?? [];
      if (header) section = header.toLowerCase() + (subsection === undefined ? '' : `.${subsection}`);
      if (!name) return [];
      const key = `${section}.${name.toLowerCase()}`;
      const uncommented = /^(?:\\.|"(?:\\.|[^"\\])*"|[^\\"#;])*/.exec(raw)?.[0].trim() ?? '';
      const value = uncommented.replace(/\\(.)|"/g, (_, escaped = '') => (escaped === 'n' ? '\n' : escaped));
      if (!/^include(?:if\..*)?\.path$/.test(key)) return [[key, value]];
      const path = value.replace(/^~/, () => site.trace.world.home);
      const included = settingsInFile(resolvePath(path, posix.dirname(file), site.trace), site, depth + 1);
      return section === 'include' ? included : included.map(([each, found]) => [each, `${found} ${UNKNOWN}`]);
    });
}
