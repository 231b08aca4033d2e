import type { AgentEvent, CallEvent } from '../agents/agent.ts';
import type { Decision } from '../core/verdict.ts';
import { type CallContext, decide } from '../decide/decide.ts';
import type { Policy } from '../decide/policy.ts';
import { nativePath } from '../effects/paths.ts';
import { isSessionProcess } from '../effects/session-processes.ts';
import { sessionPolicy } from '../policy/cache/session-policy.ts';
import { verdictFields } from '../state/audit/call-line.ts';
import { appendAudit } from '../state/audit/log.ts';
import type { CallLine } from '../state/audit/record.ts';
import { type Mode, modeOf } from '../state/modes.ts';
import { sessionRules } from '../state/sessions.ts';
import { unchangedNotes } from '../state/unchanged-notes.ts';
import { isoTime } from '../text/iso-time.ts';
import { messageOf } from '../user-error.ts';
import { decidingVariables, inheritedVariables } from './variables.ts';

export interface JudgedCall {
  event: CallEvent;
  policy: Policy;
  context: CallContext;
  decision: Decision;
  kept?: CallLine['kept'];
}

export async function judgeCall(event: CallEvent): Promise<JudgedCall> {
  const { home, sessionId, cwd, permissionMode, agent, subagent, configDir } = event.session;
  const policy = await sessionPolicy(event.session);
  const env = inheritedVariables(event, policy);
  const workingFolders = { added: event.addedFolders, configDir };
  const context = {
    cwd,
    workingFolders,
    startedProcess: (pid: number): boolean => isSessionProcess(pid, event.session),
    permissionMode,
    agent,
    subagent,
    env,
    sessionRules: sessionRules(home, sessionId),
    unchangedNotes: unchangedNotes(home),
  };
  return { event, policy, context, decision: decide(policy, event.call, context) };
}

export function modeFor({ session, isRun }: AgentEvent): Mode {
  return isRun ? 'on' : modeOf(session.home, session);
}

/** Writes the audit line. A log that cannot be written changes no verdict: the result is a warning to show. */
export function recordCall(
  { event: { session, call }, policy, context, decision, kept }: JudgedCall,
  { id, handling, mode }: Pick<CallLine, 'id' | 'handling' | 'mode'>,
): string | undefined {
  const fields = verdictFields(call, decision, policy.root);
  const env = decidingVariables(context.env ?? {}, policy);
  try {
    appendAudit(session.home, {
      type: 'call',
      id,
      time: isoTime(new Date()),
      session: session.sessionId,
      client: session.agent,
      agent: session.subagent,
      project: nativePath(policy.root, policy.platform),
      startDir: session.startDir,
      cwd: session.cwd,
      permissionMode: session.permissionMode,
      env: Object.keys(env).length > 0 ? env : undefined,
      ...fields,
      handling,
      mode,
      kept,
    });
    return undefined;
  } catch (error) {
    return `this call is missing from the audit log: ${messageOf(error)}`;
  }
}
