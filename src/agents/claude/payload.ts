import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Call } from '../../core/action.ts';
import type { Environment, Session } from '../../core/session.ts';
import { readSession } from '../../state/sessions.ts';
import { type Fields, isObject, objectsIn, optionalText } from '../../text/json.ts';
import { UserError } from '../../user-error.ts';
import {
  type Abilities,
  type AgentEvent,
  type BaseEvent,
  type CallEvent,
  type Choice,
  HOOK_TIMEOUT_SECONDS,
  type Transport,
} from '../agent.ts';
import { parseFields, required, unhandled } from '../payload.ts';
import { addedFolders } from './added-folders.ts';
import { projectFolderName, settingsIn } from './settings-files.ts';
import { callOf } from './tools.ts';

/** The `timeout` of the entries that wait beside an idle session: close to the most that a timer holds, which is 24.8 days. */
export const LASTING_TIMEOUT_SECONDS = 24 * 86_400;
/** Marks such an entry, since a hook cannot see its own timeout. */
export const LASTING = '--lasting';

const COMMAND_PREFIX = 'afk:';

/** Unknown fields are ignored, since each release adds some. */
export function parsePayload(text: string, transport: Transport): AgentEvent {
  const fields = parseFields(text);
  const name = required(fields, 'hook_event_name');
  const base = (): BaseEvent => ({
    session: sessionOf(fields, transport),
    abilities: abilitiesOf(transport),
    transport,
    turn: optionalText(fields.prompt_id),
    isRun: isRun(transport.env),
  });
  switch (name) {
    case 'PreToolUse':
    case 'PermissionDenied':
    case 'PermissionRequest': {
      const common = {
        ...base(),
        callId: optionalText(fields.tool_use_id),
        subagentId: optionalText(fields.agent_id),
        addedFolders: () => addedFolders(optionalText(fields.transcript_path) ?? ''),
      };
      const call = callIn(fields, common.session);
      if (name === 'PermissionRequest') return { ...common, kind: 'dialog', call, form: formOf(call) };
      if (name === 'PermissionDenied') {
        const refusal = `Auto mode refused it: ${optionalText(fields.reason) ?? 'no reason given'}`;
        return { ...common, kind: 'dialog', call, refusal };
      }
      // A repository can set the variable, but a real call always names its transcript.
      const isProbe = transport.env.AFK_PROBE === '1' && !fields.transcript_path;
      return { ...common, kind: 'call', call, isProbe };
    }
    case 'PostToolUse':
    case 'PostToolUseFailure':
    case 'PostToolBatch': {
      const ran = name !== 'PostToolBatch';
      const callIds = (ran ? [fields] : objectsIn(fields.tool_calls)).flatMap(
        (call) => optionalText(call.tool_use_id) ?? [],
      );
      return { ...base(), kind: 'calls-done', callIds, ran, duration: Number(fields.duration_ms) || 0 };
    }
    case 'SessionStart': {
      const cause = fields.source === 'clear' || fields.source === 'compact' ? fields.source : 'new';
      // Compaction happens in the middle of a turn, where no instruction can be taken.
      return transport.waits && cause !== 'compact'
        ? { ...base(), kind: 'ready' }
        : { ...base(), kind: 'session-start', cause };
    }
    case 'SessionEnd': {
      const { reason } = fields;
      return { ...base(), kind: 'session-end', cleared: reason === 'clear', isAbrupt: reason === 'other' };
    }
    case 'Notification':
      if (fields.notification_type === 'idle_prompt') return { ...base(), kind: 'idle' };
      throw new UserError('ignored a notification that it does not handle');
    case 'UserPromptSubmit': {
      const prompt = optionalText(fields.prompt);
      return { ...base(), kind: 'prompt', text: prompt?.startsWith('<task-notification>') ? undefined : prompt };
    }
    case 'UserPromptExpansion': {
      const typed = optionalText(fields.command_name);
      const command = typed?.startsWith(COMMAND_PREFIX) ? typed.slice(COMMAND_PREFIX.length) : '';
      return { ...base(), kind: 'command', name: command };
    }
    case 'Stop':
    case 'StopFailure': {
      const error = name === 'Stop' ? undefined : (optionalText(fields.error) ?? 'unknown');
      const resumes = !error && objectsIn(fields.background_tasks).some((task) => task.type === 'subagent');
      return { ...base(), kind: 'turn-end', message: optionalText(fields.last_assistant_message), error, resumes };
    }
    default:
      throw unhandled(name);
  }
}

function callIn(fields: Fields, { shell, configDir }: Session): Call {
  const tool = required(fields, 'tool_name');
  if (!isObject(fields.tool_input)) throw new UserError('the hook payload has no `tool_input`');
  return callOf({ tool, input: fields.tool_input }, shell, configDir);
}

export function choicesIn({ questions }: Call['input']): Choice[] {
  return objectsIn(questions).map(({ question, header, options, multiSelect }) => ({
    question: String(question),
    header: optionalText(header),
    options: objectsIn(options).map(({ label, description }) => ({
      label: String(label),
      description: optionalText(description),
    })),
    multiSelect: multiSelect === true,
  }));
}

function formOf({ tool, input }: Call): CallEvent['form'] {
  if (tool === 'ExitPlanMode') return { kind: 'plan', plan: optionalText(input.plan) ?? '' };
  const questions = tool === 'AskUserQuestion' ? choicesIn(input) : [];
  return questions.length > 0 ? { kind: 'question', questions } : undefined;
}

function isRun(env: Environment): boolean {
  return env.AFK_RUN === '1';
}

function abilitiesOf({ env, via }: Transport): Abilities {
  const { CLAUDE_CODE_SESSION_ATTENDED: attended, CLAUDE_CODE_ENTRYPOINT: entrypoint = '' } = env;
  // Nobody would see a dialog in `claude -p`, the SDK or the runner's tmux pane.
  const terminal = !isRun(env) && (attended ? attended !== '0' : !entrypoint.startsWith('sdk'));
  return {
    terminal,
    // An application built on the SDK has no terminal, but may answer prompts itself.
    ask: terminal || (!isRun(env) && entrypoint.startsWith('sdk-') && entrypoint !== 'sdk-cli'),
    grant: 'gate',
    racesDialog: terminal,
    takesContext: true,
    endsTurn: true,
    // A waiting hook would hold `claude -p` open.
    wake: terminal,
    longestWait: (via.includes(LASTING) ? LASTING_TIMEOUT_SECONDS : HOOK_TIMEOUT_SECONDS) * 1000,
  };
}

/** The resident hook gets none of the variables that place a session, so it takes them from the session's record. */
function sessionOf(fields: Fields, { home, env }: Transport): Session {
  const sessionId = required(fields, 'session_id');
  const cwd = required(fields, 'cwd');
  const { startDir, configDir, shell } = env.CLAUDE_PROJECT_DIR
    ? { ...settingsIn(env), startDir: env.CLAUDE_PROJECT_DIR }
    : (readSession(home, sessionId) ?? { ...settingsIn(env), ...placeOfTranscript(fields.transcript_path, cwd) });
  return {
    agent: 'claude',
    sessionId,
    home,
    startDir,
    configDir,
    shell,
    cwd,
    permissionMode: optionalText(fields.permission_mode),
    subagent: fields.agent_id ? (optionalText(fields.agent_type) ?? 'subagent') : undefined,
    pid: Number(env.CLAUDE_PID) || undefined,
  };
}

/** A transcript is `<config>/projects/<start folder>/<id>.jsonl`. `cwd` is no guide to the policy, since it follows `cd`. */
function placeOfTranscript(path: unknown, cwd: string): Pick<Session, 'startDir' | 'configDir'> {
  if (typeof path !== 'string' || basename(dirname(dirname(path))) !== 'projects') return { startDir: cwd };
  const configDir = dirname(dirname(dirname(path)));
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    if (projectFolderName(folder) === basename(dirname(path))) return { startDir: folder, configDir };
  }
  const first = /"cwd":("(?:[^"\\]|\\.)*")/.exec(readFileSync(path, 'utf8'))?.[1];
  if (!first) throw new UserError('afk cannot tell in which folder this session started', 'start the session again');
  return { startDir: JSON.parse(first), configDir };
}
