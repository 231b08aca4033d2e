import { SHELL_TOOL } from '../agents/claude/tools.ts';
import type { Call } from '../core/action.ts';
import type { Policy } from '../decide/policy.ts';
import type { Rule } from '../decide/rule.ts';
import type { LoadedPolicy } from '../policy/layers/assemble.ts';
import { editPolicy, teamPolicyOf } from '../policy/learn/policy-editing.ts';
import { appendEntries } from '../policy/learn/splice.ts';
import { loadFile } from '../policy/load.ts';
import type { Project } from '../policy/project.ts';
import { nameOfTest, runTests } from '../policy/run-tests.ts';
import { PolicyError } from '../policy/syntax/diagnostic.ts';
import { readPolicyText } from '../policy/syntax/policy-text.ts';
import type { TestSpec } from '../policy/syntax/schema.ts';
import { withoutByteOrderMark } from '../text/decode-text.ts';
import { contextsOf } from './probe.ts';
import { witnessesOf } from './witness.ts';

/** A passing test that the rule decides, for a policy at the project's root. `preferred` calls are tried first. */
function testFor(rule: Rule, policy: Policy, preferred: Call[]): TestSpec | undefined {
  const [{ branch, permissionMode, env, kubeContext, agent, subagent, now } = {}] = contextsOf(rule);
  for (const { tool, input } of [...preferred, ...rule.matchers.flatMap(witnessesOf)]) {
    const test: TestSpec = {
      ...(tool === SHELL_TOOL && Object.keys(input).length === 1
        ? { command: String(input.command) }
        : { tool, input }),
      ...(branch && { branch }),
      ...(permissionMode && { permission_mode: permissionMode as TestSpec['permission_mode'] }),
      ...(env && { env: env as TestSpec['env'] }),
      ...(kubeContext && { kube_context: kubeContext }),
      ...(agent && { agent: agent as TestSpec['agent'] }),
      ...(subagent && { subagent }),
      // The test has to outlive the rule's dates.
      ...((now ?? rule.expires) && { at: new Date(now ?? Date.now()).toISOString() }),
      expect: rule.label.action,
      rule: rule.label.id,
    };
    const [result] = runTests(policy, { file: '', folder: '', tests: [{ ...test, line: 0 }] });
    if (!result?.failure) return test;
  }
  return undefined;
}

export const BLANK_POLICY = 'version: 1\n';

export interface Addition {
  id: string;
  /** The rule as it is to be written, without its id. */
  entry: object;
  /** A real call, which makes a better test than a made-up one. */
  example?: Call;
  /** It is meant to be narrowed, which a test would stand in the way of. */
  provisional?: boolean;
}

export interface Extension {
  text: string;
  /** In the order given. An id that was taken has got a number. */
  rules: Rule[];
  /** The rules that a stricter one keeps from deciding, so that no test could be written. */
  untested: Rule[];
  /** Tests that passed before, by name. */
  broken: string[];
}

/** The team's policy as it would be with this text. Throws unless it loads. */
export function draftPolicy(text: string, project: Project): LoadedPolicy {
  const { file } = teamPolicyOf(project);
  const read = (name: string) => (name === file ? withoutByteOrderMark(text) : readPolicyText(name));
  const policy = loadFile(file, project, { read });
  if (policy.diagnostics.length > 0) throw new PolicyError(policy.diagnostics);
  return policy;
}

/** Adds rules to the text of the team's policy, with a test for each. */
export function extendPolicy(text: string, additions: Addition[], project: Project): Extension {
  const before = draftPolicy(text, project);
  const taken = new Set(before.rules.map(({ label }) => label.id));
  const entries = additions.map(({ id: wanted, entry }) => {
    let id = wanted;
    for (let number = 2; taken.has(id); number++) id = `${wanted}-${number}`;
    taken.add(id);
    return { id, ...entry };
  });
  const withRules = appendEntries(text, 'rules', entries);
  const after = draftPolicy(withRules, project);
  const rules = (after.files[0]?.rules ?? []).slice(before.files[0]?.rules.length).map(({ rule }) => rule);
  const tests = rules.map((rule, index) => {
    const { example, provisional } = additions[index] ?? {};
    return provisional ? undefined : testFor(rule, after, example ? [example] : []);
  });
  const broken = before.files.slice(0, 1).flatMap((file) => {
    const earlier = runTests(before, file);
    return runTests(after, file).filter(({ failure }, index) => failure && !earlier[index]?.failure);
  });
  return {
    text: appendEntries(
      withRules,
      'tests',
      tests.flatMap((test) => test ?? []),
    ),
    rules,
    untested: rules.filter((_, index) => !tests[index]),
    broken: broken.map(({ test }) => nameOfTest(test)),
  };
}

/** Saves what `extend` makes of the team's policy. Needs the policy lock. */
export function editTeamPolicy<T extends { text: string }>(project: Project, extend: (text: string) => T): T {
  let result!: T;
  editPolicy(teamPolicyOf(project), BLANK_POLICY, (text) => {
    result = extend(text);
    return result.text;
  });
  return result;
}
