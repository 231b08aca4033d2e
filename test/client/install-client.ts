import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageRoot } from '../../src/installation.ts';

const CLIENT_VERSION = '2.1.358';

function npm(...args: string[]): string {
  const quiet = ['--no-audit', '--no-fund', '--loglevel=error'];
  return execFileSync('npm', [...args, ...quiet], { cwd: packageRoot, encoding: 'utf8' });
}

/** The pinned Claude Code, fetched on first use. It is too large to be one of the package's dependencies. */
export function installClient(): string {
  const folder = join(packageRoot, '.cache', `claude-code-${CLIENT_VERSION}`);
  if (!existsSync(folder)) {
    npm('install', '--prefix', `${folder}.part`, `@anthropic-ai/claude-code@${CLIENT_VERSION}`);
    renameSync(`${folder}.part`, folder);
  }
  return join(folder, 'node_modules', '.bin', 'claude');
}

/** Vitest's global setup. The tests drive afk as a user gets it: packed, then installed outside the checkout. */
export default function setUp(): () => void {
  installClient();
  const prefix = mkdtempSync(join(tmpdir(), 'afk-prefix-'));
  const [{ filename }] = JSON.parse(npm('pack', '--json', '--ignore-scripts', '--pack-destination', prefix));
  npm('install', '--global', '--prefer-offline', '--prefix', prefix, join(prefix, filename));
  process.env.AFK_TEST_BIN = join(prefix, 'bin');
  return () => rmSync(prefix, { recursive: true, force: true });
}
