import type { CallEvent } from '../agents/claude/payload.ts';
import { settingsIn } from '../agents/claude/settings-files.ts';
import type { Decision, Finding } from '../core/verdict.ts';
import { type CallContext, decide } from '../decide/decide.ts';
import type { Policy } from '../decide/policy.ts';
import { nativePath } from '../effects/paths.ts';
import { sessionPolicy } from '../policy/cache/session-policy.ts';
import { verdictFields } from '../state/audit/call-line.ts';
import { appendAudit } from '../state/audit/log.ts';
import type { CallLine } from '../state/audit/record.ts';
import type { Mode } from '../state/modes.ts';
import { sessionRules } from '../state/sessions.ts';
import { messageOf } from '../user-error.ts';
import { type Host, startFolder } from './host.ts';

export interface JudgedCall {
  event: CallEvent;
  startDir: string;
  policy: Policy;
  context: CallContext;
  decision: Decision;
}

export async function judgeCall(event: CallEvent, host: Host): Promise<JudgedCall> {
  const { call, cwd, permissionMode, sessionId } = event;
  const startDir = startFolder(event, host);
  const policy = await sessionPolicy({ ...settingsIn(host.env), home: host.home, sessionId, startDir });
  const context = { cwd, permissionMode, sessionRules: sessionRules(host.home, sessionId) };
  return { event, startDir, policy, context, decision: decide(policy, call, context) };
}

export function decidingFindings({ findings, verdict }: Decision): Finding[] {
  return findings.filter((finding) => finding.verdict === verdict);
}

/** Writes the audit line. A log that cannot be written changes no verdict: the result is a warning to show. */
export function recordCall(
  { home }: Host,
  { event, startDir, policy, decision }: JudgedCall,
  { id, handling, mode }: { id: string; handling: CallLine['handling']; mode?: Mode },
): string | undefined {
  try {
    appendAudit(home, {
      type: 'call',
      id,
      time: new Date().toISOString(),
      session: event.sessionId,
      agent: event.agentType,
      project: nativePath(policy.root, policy.platform),
      startDir,
      cwd: event.cwd,
      permissionMode: event.permissionMode,
      ...verdictFields(event.call, decision),
      handling,
      mode,
    });
    return undefined;
  } catch (error) {
    return `this call is missing from the audit log: ${messageOf(error)}`;
  }
}
