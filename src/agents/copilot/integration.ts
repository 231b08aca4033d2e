import { join, sep } from 'node:path';
import { parse } from 'jsonc-parser';
import { type Diagnosis, problem } from '../../doctor/diagnosis.ts';
import { isObject, optionalText } from '../../text/json.ts';
import { HOOK_TIMEOUT_SECONDS, type StartPlace } from '../agent.ts';
import { eachEntry, marks, startedIn, type TranscriptVisitor, timeOf } from '../history/transcript.ts';
import { hookCommand, integrationOf, ownFile, type Wiring } from '../install/wired-agent.ts';
import type { Integration } from '../integration.ts';
import { PROBE_SESSION, projectRoot } from '../payload.ts';
import { mcpServers } from './mcp-servers.ts';
import { copilotFolder, projectSettings, textAt, userHooksPath } from './settings.ts';
import { copilotCall } from './tools.ts';

const EVENTS = ['preToolUse', 'sessionStart', 'userPromptSubmitted', 'agentStop', 'sessionEnd'];
const MARKS = marks('session.start', 'tool.execution_start');

function command(event: string, { scope, optional }: Wiring): string {
  return hookCommand(['--agent', 'copilot', '--via', scope, '--event', event], {
    gate: event === 'preToolUse',
    optional,
  });
}

function hooksFile(wiring: Wiring): string {
  const hooks = EVENTS.map((event) => [
    event,
    [{ type: 'command', bash: command(event, wiring), timeoutSec: HOOK_TIMEOUT_SECONDS }],
  ]);
  return `${JSON.stringify({ version: 1, hooks: Object.fromEntries(hooks) }, null, 2)}\n`;
}

function checkSettings(place: StartPlace): Diagnosis[] {
  const settingsAt = (path: string): Record<string, unknown> => parse(textAt(path).trimStart()) ?? {};
  const findings = [...projectSettings(place), ...projectSettings(place, '.claude')]
    .filter((path) => settingsAt(path).disableAllHooks === true)
    .map((path) =>
      problem('settings', `\`disableAllHooks\` in \`${path}\` turns off Copilot CLI's hooks`, 'remove that key'),
    );
  const trusted = ['config.json', 'settings.json'].flatMap(
    (name) => settingsAt(join(copilotFolder(place), name)).trustedFolders ?? [],
  );
  const isTrusted = trusted.some((folder) => (place.startDir + sep).startsWith(join(String(folder), sep)));
  if (!isTrusted && textAt(userHooksPath(place)) === '') {
    const fix = 'start `copilot` and trust the folder, or run `afk install --agent copilot`';
    findings.push(problem('settings', "Copilot CLI does not trust this folder, so it skips the project's hooks", fix));
  }
  return findings;
}

function read(path: string, visitor: TranscriptVisitor, place: StartPlace): void {
  let start: { session: string; startDir?: string; branch?: string } = { session: path };
  let servers: string[] | undefined;
  const serversOnce = (): string[] =>
    (servers ??= mcpServers({ ...place, startDir: start.startDir ?? place.startDir }));
  eachEntry(path, MARKS, visitor, ({ type, data, timestamp }) => {
    if (!isObject(data)) return undefined;
    if (type === 'session.start' && isObject(data.context)) {
      const { cwd, branch } = data.context;
      start = { session: String(data.sessionId), startDir: optionalText(cwd), branch: optionalText(branch) };
    }
    if (type !== 'tool.execution_start') return undefined;
    const call = copilotCall(String(data.toolName), data.arguments ?? {}, serversOnce);
    return [{ ...start, id: String(data.toolCallId), call, time: timeOf(timestamp) }];
  });
}

export const copilotIntegration: Integration = integrationOf({
  name: 'copilot',
  folder: copilotFolder,
  userFile: userHooksPath,
  projectFile: (place) => join(projectRoot(place), '.github', 'hooks', 'afk.json'),
  storage: ownFile(hooksFile),
  gate: (wiring) => command('preToolUse', wiring),
  probe: (toolArgs, cwd) => ({ sessionId: PROBE_SESSION, cwd, toolName: 'bash', toolArgs }),
  advice: (scope) => [
    scope === 'user'
      ? 'They apply to the sessions that you start from now on.'
      : 'Commit that file. Copilot CLI runs it only in a trusted folder; `afk install --agent copilot` covers the rest.',
  ],
  checkSettings,
  history: {
    mark: /^\{"type":"session\.start"/,
    transcripts: (place, root) => startedIn(join(copilotFolder(place), 'session-state'), root),
    read,
  },
});
