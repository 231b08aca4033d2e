import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Diagnosis, problem } from '../../doctor/diagnosis.ts';
import type { StartPlace } from '../agent.ts';
import { eachEntry, marks, type TranscriptFile, type TranscriptVisitor, transcriptsAt } from '../history/transcript.ts';
import { hookCommand, integrationOf, ownFile, type Wiring } from '../install/wired-agent.ts';
import type { Integration } from '../integration.ts';
import { PROBE_SESSION, projectRoot } from '../payload.ts';
import { pluginText } from './plugin.ts';
import { folderOf, opencodeCall } from './tools.ts';

/** One line of JSON for each call. A subagent's calls count as its parent's, as they do in the audit log. */
const CALLS = `select json_object('id', part.id, 'time', part.time_created, 'directory', directory,
  'session', coalesce(parent_id, session.id), 'tool', data ->> '$.tool', 'input', data -> '$.state.input') as "{}"
  from part join session on session.id = part.session_id where data ->> '$.type' = 'tool' order by part.time_created`;

function opencodeFolder({ home, env }: StartPlace): string {
  return resolve(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode');
}

/** The plugin sends every event through this one command, and lets a failure stop only a call. */
function command({ optional }: Wiring): string {
  return hookCommand(['--agent', 'opencode'], { gate: true, optional });
}

function checkSettings({ env }: StartPlace): Diagnosis[] {
  const isPure = /^(1|true)$/i.test(env.OPENCODE_PURE ?? '');
  return isPure ? [problem('settings', "`OPENCODE_PURE` turns off OpenCode's plugins", 'unset that variable')] : [];
}

function transcripts({ home, env }: StartPlace): TranscriptFile[] {
  const database = resolve(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'opencode', 'opencode.db');
  // The latest changes may be in its write-ahead log, so the file's own time says nothing.
  return existsSync(database) ? transcriptsAt(database).map((file) => ({ ...file, modified: Date.now() })) : [];
}

/** Node 20 cannot read SQLite, so OpenCode is asked to. */
function read(path: string, visitor: TranscriptVisitor, { env }: StartPlace): void {
  const folder = mkdtempSync(join(tmpdir(), 'afk-history-'));
  const lines = join(folder, 'calls.jsonl');
  try {
    const output = openSync(lines, 'w');
    const options = { env: { ...env, OPENCODE_DB: resolve(path) }, timeout: 120_000 };
    const { status } = spawnSync('opencode', ['db', '--pure', CALLS], {
      ...options,
      stdio: ['ignore', output, 'ignore'],
    });
    closeSync(output);
    if (status !== 0) visitor.skipped();
    eachEntry(lines, marks('tool'), { ...visitor, reached() {} }, ({ id, time, directory, session, tool, input }) => {
      const [name, startDir] = [String(tool), String(directory)];
      // Which MCP servers the session had is not recorded, so a name is split at its first underscore.
      const call = opencodeCall(name, input, name.split('_', 1));
      const cwd = folderOf(name, input, startDir);
      return [{ id: String(id), call, session: String(session), time: Number(time), startDir, cwd }];
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const opencodeIntegration: Integration = integrationOf({
  name: 'opencode',
  folder: opencodeFolder,
  userFile: (place) => join(opencodeFolder(place), 'plugins', 'afk.js'),
  projectFile: (place) => join(projectRoot(place), '.opencode', 'plugins', 'afk.js'),
  storage: ownFile((wiring) => pluginText(command(wiring))),
  gate: command,
  probe: (args, directory) => ({
    event: 'tool.execute.before',
    sessionID: PROBE_SESSION,
    directory,
    tool: 'bash',
    args,
  }),
  advice: (scope) => [`${scope === 'user' ? '' : 'Commit that file. '}OpenCode loads it at its next start.`],
  checkSettings,
  history: { mark: /^SQLite format 3/, transcripts, read },
});
