import type { CallEvent } from '../claude/payload.ts';
import { type CallContext, decide } from '../decide/decide.ts';
import type { Decision, Finding } from '../decide/decision.ts';
import type { Policy } from '../decide/policy.ts';
import { nativePath } from '../effects/paths.ts';
import { livePolicy } from '../policy/live.ts';
import { appendAudit } from '../state/audit-log.ts';
import type { CallLine } from '../state/audit-record.ts';
import type { Mode } from '../state/modes.ts';
import { scrubInput, scrubText } from '../state/scrub.ts';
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

const LONGEST_REASON = 2000;

export async function judgeCall(event: CallEvent, host: Host): Promise<JudgedCall> {
  const { call, cwd, permissionMode, sessionId } = event;
  const startDir = startFolder(event, host);
  const policy = await livePolicy(host.home, startDir);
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
  const labels = decidingFindings(decision).flatMap((finding) => finding.rules);
  const rules = new Map(labels.map(({ id, file, line }) => [`${id} ${file}`, { id, file, line }]));
  const input = scrubInput(event.call);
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
      tool: event.call.tool,
      input: input.value,
      cut: input.cut || undefined,
      verdict: decision.verdict,
      reason: scrubText(decision.reason, LONGEST_REASON),
      rules: [...rules.values()],
      handling,
      mode,
    });
    return undefined;
  } catch (error) {
    return `this call is missing from the audit log: ${messageOf(error)}`;
  }
}
