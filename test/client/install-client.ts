import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { AgentName } from '../../src/agents/agent.ts';
import { packageRoot } from '../../src/installation.ts';

const PINNED: Record<AgentName, { name: string; from: string; version: string }> = {
  claude: { name: 'claude-code', from: '@anthropic-ai/claude-code', version: '2.1.358' },
  codex: { name: 'codex', from: '@openai/codex', version: '0.177.4' },
  gemini: { name: 'gemini', from: '@google/gemini-cli', version: '0.72.0' },
  copilot: { name: 'copilot', from: '@github/copilot', version: '1.0.102' },
  opencode: { name: 'opencode', from: 'opencode-ai', version: '1.19.5' },
};

function npm(...args: string[]): string {
  const quiet = ['--no-audit', '--no-fund', '--loglevel=error'];
  return execFileSync('npm', [...args, ...quiet], { cwd: packageRoot, encoding: 'utf8' });
}

/** A pinned client, fetched on first use. It is too large to be one of the package's dependencies. */
export function installClient(agent: AgentName = 'claude'): string {
  const { name, from, version } = PINNED[agent];
  const folder = join(packageRoot, '.cache', `${name}-${version}`);
  if (!existsSync(folder)) {
    npm('install', '--prefix', `${folder}.part`, `${from}@${version}`);
    renameSync(`${folder}.part`, folder);
  }
  return join(folder, 'node_modules', '.bin', agent);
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
