import { posix } from 'node:path';
import { type CallContext, decide } from '../decide/decide.ts';
import type { Decision } from '../decide/decision.ts';
import type { Policy } from '../decide/policy.ts';
import type { ToolCall } from '../effects/effect.ts';
import { canonicalPath } from '../effects/paths.ts';
import type { PolicyFile, PolicyTest } from './policy-file.ts';

export interface TestResult {
  file: string;
  test: PolicyTest;
  decision: Decision;
  /** What is wrong, if it failed. */
  failure?: string;
}

export function callOfTest({ command, tool = 'Bash', input = {} }: PolicyTest): ToolCall {
  return { tool, input: command === undefined ? input : { command } };
}

/** A test must not depend on the branch that happens to be checked out. */
export function contextOfTest(test: PolicyTest, folder: string, { root, platform }: Policy): CallContext {
  const cwd = canonicalPath(test.cwd ?? '.', posix.join(root, folder), platform);
  return { cwd, branch: test.branch ?? '', permissionMode: test.permission_mode };
}

export function nameOfTest(test: PolicyTest): string {
  return test.name ?? test.command ?? `${test.tool} ${JSON.stringify(test.input ?? {})}`;
}

export function runTests(
  policy: Policy,
  { file, folder, tests }: Pick<PolicyFile, 'file' | 'folder' | 'tests'>,
): TestResult[] {
  return tests.map((test) => {
    const decision = decide(policy, callOfTest(test), contextOfTest(test, folder, policy));
    return { file, test, decision, failure: failureOf(test, decision) };
  });
}

function failureOf({ expect, rule }: PolicyTest, { verdict, rules }: Decision): string | undefined {
  if (verdict !== expect) return `expected ${expect}, got ${verdict}`;
  if (rule === undefined || rules.includes(rule)) return undefined;
  return `expected the rule \`${rule}\` to decide, got ${rules.map((id) => `\`${id}\``).join(', ') || 'none'}`;
}
