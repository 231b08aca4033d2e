import { shellQuote } from '../../../text/shell-quote.ts';
import { HOOK_TIMEOUT_SECONDS } from '../../agent.ts';
import {
  CANNOT_CHECK,
  EXIT_UNLESS_WAITING,
  type Handler,
  type Hooks,
  INSTALL_HINT,
  startAfk,
} from '../../install/hooks.ts';
import { LASTING, LASTING_TIMEOUT_SECONDS } from '../payload.ts';

export interface ResidentEndpoint {
  url: string;
  headers: Record<string, string>;
  allowedEnvVars: string[];
}

export interface WiringOptions {
  /** Where afk is missing, calls go ahead. */
  optional?: boolean;
  /** Tool calls are posted here, and start no process. */
  resident?: ResidentEndpoint;
  /** Start Node directly, for Windows, where there may be no POSIX shell. */
  direct?: { node: string; executable: string };
  /** Also answers the plugin's slash commands. */
  plugin?: boolean;
}

const REWAKE = { asyncRewake: true, rewakeSummary: 'Instruction from your phone', rewakeMessage: 'afk:' };

const ASK_TO_INSTALL = {
  hookSpecificOutput: {
    hookEventName: 'PreToolUse',
    permissionDecision: 'ask',
    permissionDecisionReason: CANNOT_CHECK,
  },
};
const SUGGEST_INSTALL = { systemMessage: `afk is not on PATH, so its policy is not applied. ${INSTALL_HINT}` };
const REFUSE_COMMAND = { decision: 'block', reason: `afk is not on PATH. ${INSTALL_HINT}` };

interface Start {
  args?: string[];
  /** Printed in afk's place when it cannot be found. */
  whenMissing?: object;
  /** Skips Node unless the daemon tracks a request that the event could settle. */
  onlyWhileWaiting?: boolean;
}

/** The same text on every machine and in every scope, because Claude Code runs identical handlers only once. */
function shellCommand({ args = [], whenMissing, onlyWhileWaiting }: Start): string {
  return [
    ...(onlyWhileWaiting ? [EXIT_UNLESS_WAITING] : []),
    startAfk(args),
    whenMissing ? `echo ${shellQuote(JSON.stringify(whenMissing))}` : 'exit 0',
  ].join('; ');
}

/** The hooks that connect Claude Code to afk. */
export function wiring(options: WiringOptions = {}): Hooks {
  const { optional, resident, direct, plugin } = options;
  // Wirings that differ can run side by side. By this word the hook tells them apart, and acts on an event once.
  const via = (['plugin', 'resident', 'direct', 'optional'] as const).find((name) => options[name]) ?? 'settings';
  const afk = (start: Start = {}): Handler => {
    const args = ['--via', via, ...(start.args ?? [])];
    return direct
      ? { type: 'command', command: direct.node, args: [direct.executable, 'hook', ...args] }
      : { type: 'command', command: shellCommand({ ...start, args }) };
  };
  const timeout = HOOK_TIMEOUT_SECONDS;
  const gate = resident ? { type: 'http', ...resident } : afk(optional ? {} : { whenMissing: ASK_TO_INSTALL });
  const afterCall = [{ hooks: [{ ...afk({ onlyWhileWaiting: true }), async: true }] }];
  const followUp = { ...afk({ args: ['--wait', LASTING] }), timeout: LASTING_TIMEOUT_SECONDS, ...REWAKE };
  return {
    PreToolUse: [{ hooks: [{ ...gate, timeout, onFailure: 'block' }] }],
    PermissionRequest: [{ hooks: [{ ...afk(), timeout }] }],
    // It parks the call and returns, before the model can try again.
    PermissionDenied: [{ hooks: [{ ...afk(), timeout: 30 }] }],
    PostToolUse: afterCall,
    PostToolUseFailure: afterCall,
    PostToolBatch: afterCall,
    // With a resident gate, the daemon has to be up again before the turn's first call.
    UserPromptSubmit: [{ hooks: [resident ? afk() : { ...afk(), async: true }] }],
    Stop: [{ hooks: [followUp] }],
    StopFailure: [{ hooks: [followUp] }],
    Notification: [{ matcher: 'idle_prompt', hooks: [followUp] }],
    SessionStart: [{ hooks: [{ ...afk({ whenMissing: SUGGEST_INSTALL }), timeout: 30 }, followUp] }],
    SessionEnd: [{ hooks: [afk()] }],
    ...(plugin && { UserPromptExpansion: [{ matcher: '^afk:', hooks: [afk({ whenMissing: REFUSE_COMMAND })] }] }),
  };
}

/** The options that show in one of afk's PreToolUse handlers. */
export function optionsOf({ command, url, headers = {}, allowedEnvVars = [] }: Handler): WiringOptions {
  return url
    ? { resident: { url, headers, allowedEnvVars } }
    : { optional: String(command).includes('--via optional') };
}
