import type { Policy } from '../decide/policy.ts';
import type { Rule } from '../decide/rule.ts';
import type { ToolCall } from '../effects/effect.ts';
import { runTests } from '../policy/run-tests.ts';
import type { TestSpec } from '../policy/schema.ts';
import { contextsOf } from './probe.ts';
import { witnessesOf } from './witness.ts';

/** A passing test that the rule decides, for a policy at the project's root. `preferred` calls are tried first. */
export function testFor(rule: Rule, policy: Policy, preferred: ToolCall[] = []): TestSpec | undefined {
  const [{ branch, permissionMode } = {}] = contextsOf(rule);
  for (const { tool, input } of [...preferred, ...rule.matchers.flatMap(witnessesOf)]) {
    const test: TestSpec = {
      ...(tool === 'Bash' && Object.keys(input).length === 1 ? { command: String(input.command) } : { tool, input }),
      ...(branch && { branch }),
      ...(permissionMode && { permission_mode: permissionMode as TestSpec['permission_mode'] }),
      expect: rule.label.action,
      rule: rule.label.id,
    };
    const [result] = runTests(policy, { file: '', folder: '', tests: [{ ...test, line: 0 }] });
    if (!result?.failure) return test;
  }
  return undefined;
}
