import { callText } from '../decide/call-text.ts';
import { decide } from '../decide/decide.ts';
import { keepsOf } from '../decide/losses.ts';
import { nativePath } from '../effects/paths.ts';
import { redactorFor } from '../secrets/redact.ts';
import { keepFiles } from '../state/kept/keep.ts';
import { shorten } from '../text/visible.ts';
import { messageOf } from '../user-error.ts';
import type { JudgedCall } from './judged-call.ts';

const LONGEST_CALL = 200;

/**
 * Copies what a call is about to lose. It comes before every answer but a deny, since a pass or a prompt can let the call
 * run too. If the copy fails, the call is judged again as one that cannot be undone, so act on the result.
 */
export function keepBeforeCall(judged: JudgedCall): JudgedCall {
  const { event, policy, decision } = judged;
  const paths = keepsOf(decision).map((path) => nativePath(path, policy.platform));
  if (paths.length === 0 || event.isProbe) return judged;
  try {
    const { call, session } = event;
    const text = call.action.kind === 'shell' ? redactorFor(call)(call.action.text) : callText(call, policy);
    const project = nativePath(policy.root, policy.platform);
    const copy = keepFiles(session.home, paths, { project, call: shorten(text, LONGEST_CALL) });
    return { ...judged, kept: copy && { id: copy.id, paths: copy.files.map(({ path }) => path) } };
  } catch (error) {
    const context = { ...judged.context, cannotKeep: true };
    const again = decide(policy, event.call, context);
    const reason = `${again.reason}\nafk could not keep a copy: ${messageOf(error)}`;
    return { ...judged, context, decision: { ...again, reason }, kept: undefined };
  }
}
