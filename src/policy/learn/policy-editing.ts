import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { statePath } from '../../state/files.ts';
import { withLock } from '../../state/lock.ts';
import { saveFile } from '../../state/save-file.ts';
import { withoutByteOrderMark } from '../../text/decode-text.ts';
import { filesAt, LOCAL_POLICY_NAMES, POLICY_NAMES } from '../layers/discovery.ts';
import type { Project } from '../project.ts';
import type { Placement } from '../syntax/compile-rule.ts';
import { PolicyError } from '../syntax/diagnostic.ts';
import { type PolicyFile, parsePolicyFile } from '../syntax/policy-file.ts';
import { readPolicyText } from '../syntax/policy-text.ts';

function placementAt(dir: string, names: readonly [string, string], layer: Placement['layer']): Placement {
  return { file: filesAt({ dir, names })[0] ?? join(dir, names[0]), layer, folder: '' };
}

/** Where learned rules are kept. All worktrees share it. */
export function localPolicyOf({ mainRoot }: Project): Placement {
  return placementAt(mainRoot, LOCAL_POLICY_NAMES, 'local');
}

export function teamPolicyOf({ root }: Project): Placement {
  return placementAt(root, POLICY_NAMES, 'project');
}

/** Runs `work` while no other afk process of this user edits a policy. */
export function withPolicyLock<T>(home: string, work: () => T | Promise<T>): Promise<T> {
  return withLock(statePath(home, 'policy.lock'), work);
}

/** With its byte order mark; undefined if there is no such file. */
export function textOf(file: string): string | undefined {
  const text = readPolicyText(file);
  if (typeof text === 'object') throw new PolicyError([text]);
  return text === undefined ? undefined : readFileSync(file, 'utf8');
}

/** Throws a PolicyError unless the text loads. */
export function parseSound(text: string, placement: Placement): PolicyFile {
  const parsed = parsePolicyFile(withoutByteOrderMark(text), placement);
  if (parsed.diagnostics.length > 0) throw new PolicyError(parsed.diagnostics);
  return parsed;
}

/** Whoever can write a policy can change verdicts, so only its owner may, whatever the umask. */
function policyMode(file: string): number {
  return (statSync(file, { throwIfNoEntry: false })?.mode ?? 0o666 & ~process.umask()) & 0o755;
}

/** Rewrites a policy file, which must load before and after. `blank` stands in for a missing one. */
export function editPolicy(
  placement: Placement,
  blank: string,
  edit: (text: string, before: PolicyFile) => string,
): PolicyFile {
  const found = textOf(placement.file);
  const text = found ?? blank;
  const edited = edit(text, parseSound(text, placement));
  const after = parseSound(edited, placement);
  // A person's editor takes no lock.
  if (textOf(placement.file) !== found) return editPolicy(placement, blank, edit);
  if (edited !== text) saveFile(placement.file, edited, { mode: policyMode(placement.file) });
  return after;
}
