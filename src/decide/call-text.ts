import type { Call } from '../core/action.ts';
import { shortPath } from './explain.ts';
import type { Places } from './policy.ts';

/** A call in a few words: a command as it stands, else the tool and what it acts on. Never a file's contents. */
export function callText({ tool, input, action }: Call, places: Pick<Places, 'platform' | 'home' | 'root'>): string {
  const withPaths = (paths: string[]): string => [tool, ...paths.map((path) => shortPath(path, places))].join(' ');
  switch (action.kind) {
    case 'shell':
      return action.text;
    case 'read':
      return withPaths(action.paths);
    case 'change':
      return withPaths(action.changes.map(({ path }) => path));
    case 'fetch':
      return [tool, ...action.urls].join(' ');
    default:
      return `${tool} ${JSON.stringify(input)}`;
  }
}
