import { posix } from 'node:path';
import { callOf } from '../../src/agents/claude/tools.ts';
import { effectsOf } from '../../src/effects/effects-of.ts';

/** A disk from a list of paths. A folder ends in a slash, and `link -> target` is a link. */
export function diskOf(...entries: string[]) {
  const links = entries.filter((entry) => entry.includes(' -> ')).map((entry) => entry.split(' -> '));
  const paths = entries.map((entry) => entry.split(' -> ')[0]);
  const realPath = (path) => {
    const link = links.find(([from]) => `${path}/`.startsWith(`${from}/`));
    return link ? link[1] + path.slice(link[0].length) : path;
  };
  const below = (folder) => {
    const prefix = posix.join(realPath(folder), '/');
    return paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  };
  return {
    realPath,
    kindOf: (path) => (below(path).length > 0 ? 'folder' : paths.includes(realPath(path)) ? 'file' : undefined),
    list: (folder) => [...new Set(below(folder).map((rest) => rest.split('/')[0]))].filter(Boolean),
  };
}

const DISK = diskOf(
  ...['a.ts', 'b.ts', '.env', 'api/main.go', 'api/db/schema.sql', 'etc -> /etc'].map((path) => `/p/${path}`),
  '/etc/hosts',
  '/home/dev/',
  '/tmp/',
);

/** The effects of a command, or of `[tool, input]`, in the project `/p`, without the `tool` effect. */
export function effects(call, world = {}, programs = undefined) {
  const [tool, input] = typeof call === 'string' ? ['Bash', { command: call }] : call;
  const defaults = {
    platform: 'linux',
    home: '/home/dev',
    root: '/p',
    cwd: '/p',
    files: DISK,
    checkoutOf: () => undefined,
  };
  return effectsOf(callOf({ tool, input }), { ...defaults, ...world }, programs).slice(1);
}

/** An unknown stretch shows as `?`, a wrapper in brackets, and an altered effect with a closing `!`. */
function describe(effect): string {
  const command = effect.kind === 'run' && [effect.name, ...effect.args].join(' ');
  const subject = effect.host ?? effect.path ?? effect.reason;
  const text = command
    ? effect.wrapper
      ? `(${command})`
      : command
    : `${effect.kind}${effect.recursive ? ' -r' : ''} ${subject}`;
  return text.replaceAll('\0', '?') + (effect.altered ? '!' : '');
}

export function runs(...args): string[] {
  return effects(...args).flatMap((effect) => (effect.kind === 'run' ? describe(effect) : []));
}

/** Everything but the runs. */
export function touches(...args): string[] {
  return effects(...args).flatMap((effect) => (effect.kind === 'run' ? [] : describe(effect)));
}
