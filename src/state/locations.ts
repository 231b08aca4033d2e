import { join } from 'node:path';

/** Reads what `os.homedir` reads first, without loading `node:os` on every tool call. */
export function homeFolder(): string {
  const home = process.env[process.platform === 'win32' ? 'USERPROFILE' : 'HOME'];
  return home || process.getBuiltinModule('node:os').homedir();
}

/** A path in `~/.afk`. Whoever creates that folder gives it mode 0700. */
export function statePath(home: string, ...names: string[]): string {
  return join(home, '.afk', ...names);
}
