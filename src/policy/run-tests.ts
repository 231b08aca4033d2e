import { posix } from 'node:path';
import { callOf, SHELL_TOOL } from '../agents/claude/tools.ts';
import type { Call } from '../core/action.ts';
import type { Decision, RuleLabel } from '../core/verdict.ts';
import { type CallContext, decide } from '../decide/decide.ts';
import type { Policy } from '../decide/policy.ts';
import { canonicalPath, nativePath } from '../effects/paths.ts';
import { NO_FILES } from '../effects/world.ts';
import { distinct } from '../text/distinct.ts';
import type { LoadedPolicy } from './layers/assemble.ts';
import { presetSource } from './layers/presets.ts';
import { loadFile } from './load.ts';
import { type Project, placesOf } from './project.ts';
import { withStatedFiles } from './stated-files.ts';
import type { Diagnostic } from './syntax/diagnostic.ts';
import { type PolicyFile, type PolicyTest, parsePolicyFile } from './syntax/policy-file.ts';

export interface TestResult {
  file: string;
  test: PolicyTest;
  decision: Decision;
  /** What is wrong, if it failed. */
  failure?: string;
}

export function callOfTest({ command, tool = SHELL_TOOL, input = {} }: PolicyTest): Call {
  return callOf({ tool, input: command === undefined ? input : { command } });
}

/** A test must not depend on the branch that happens to be checked out, or on the files that happen to exist. */
export function contextOfTest(test: PolicyTest, folder: string, { root, platform }: Policy): CallContext {
  return {
    cwd: canonicalPath(test.cwd ?? '.', posix.join(root, folder), platform),
    branch: test.branch ?? '',
    permissionMode: test.permission_mode,
    env: test.env,
    kubeContext: test.kube_context ?? '',
    agent: test.agent,
    subagent: test.subagent === 'false' ? undefined : test.subagent,
    now: test.at === undefined ? undefined : Date.parse(test.at),
    files: NO_FILES,
  };
}

export function nameOfTest(test: PolicyTest): string {
  return test.name ?? test.command ?? `${test.tool} ${JSON.stringify(test.input ?? {})}`;
}

export function runTests(
  policy: Policy,
  { file, folder, tests }: Pick<PolicyFile, 'file' | 'folder' | 'tests'>,
): TestResult[] {
  return tests.map((test) => {
    const decision = decideTest(policy, test, folder);
    return { file, test, decision, failure: failureOf(test, decision) };
  });
}

/** A test that states files is judged in a repository of its own, which stands in for the project. */
export function decideTest(policy: Policy, test: PolicyTest, folder: string): Decision {
  if (!test.files) return decide(policy, callOfTest(test), contextOfTest(test, folder, policy));
  return withStatedFiles(test.files, folder, (root) => {
    const project = { home: nativePath(policy.home, policy.platform), startDir: root, root, mainRoot: root };
    const moved = { ...policy, ...placesOf(project, policy.platform) };
    const decision = decide(moved, callOfTest(test), { ...contextOfTest(test, folder, moved), files: undefined });
    // Reports name the paths as the project has them.
    const inJson = (path: string): string => JSON.stringify(path).slice(1, -1);
    return JSON.parse(JSON.stringify(decision).replaceAll(inJson(moved.root), () => inJson(policy.root)));
  });
}

function failureOf({ expect, rule, observed }: PolicyTest, decision: Decision): string | undefined {
  const { verdict, rules, observed: seen = [] } = decision;
  if (verdict !== expect) return `expected ${expect}, got ${verdict}`;
  if (observed) {
    if (seen.some((each) => each.verdict === observed && each.rule.id === (rule ?? each.rule.id))) return undefined;
    const got = seen.map((each) => `${each.verdict} by \`${each.rule.id}\``).join(', ') || 'none';
    return `expected ${rule ? `\`${rule}\`` : 'a rule'} to observe ${observed}, got ${got}`;
  }
  // A verdict names only its main causes, and a test may name any.
  const deciding = decision.findings.flatMap((finding) => (finding.verdict === verdict ? finding.rules : []));
  if (rule === undefined || deciding.some(({ id }) => id === rule)) return undefined;
  return `expected the rule \`${rule}\` to decide, got ${rules.map((id) => `\`${id}\``).join(', ') || 'none'}`;
}

export interface Suite {
  /** Each file with what it extends. */
  policies: LoadedPolicy[];
  results: TestResult[];
  diagnostics: Diagnostic[];
  /** The rules of the tested files, and those among them that decide no test. */
  rules: RuleLabel[];
  uncovered: RuleLabel[];
}

/** Runs each file's tests with only what it extends. Files that they extend are tested too, but not presets. */
export function runTestSuite(files: string[], project: Project): Suite {
  const policies: LoadedPolicy[] = [];
  const tested = new Set<string>();
  const results: TestResult[] = [];
  const rules: RuleLabel[] = [];
  const add = (name: string, folder?: string): void => {
    const policy = loadFile(name, project, { folder });
    const [top, ...extended] = policy.files;
    if (!top || tested.has(top.file)) return;
    tested.add(top.file);
    policies.push(policy);
    if (policy.diagnostics.length > 0) return;
    const tests = top.preset ? parsePolicyFile(presetSource(top.file), top).tests : top.tests;
    results.push(...runTests(policy, { ...top, tests }));
    rules.push(...top.rules.map(({ rule }) => rule.label));
    for (const file of extended) if (!file.preset && !tested.has(file.file)) add(file.file, file.folder);
  };
  for (const file of files) add(file);

  const placeOf = ({ file, line, id }: RuleLabel): string => `${file}:${line}:${id}`;
  const deciding = results.flatMap(({ decision: { findings, verdict } }) =>
    findings.flatMap((finding) => (finding.verdict === verdict ? finding.rules.map(placeOf) : [])),
  );
  const observing = results.flatMap(({ decision }) => decision.observed?.map(({ rule }) => placeOf(rule)) ?? []);
  const covered = new Set([...deciding, ...observing]);
  return {
    policies,
    results,
    diagnostics: distinct(policies.flatMap(({ diagnostics }) => diagnostics)),
    rules,
    uncovered: rules.filter((rule) => !covered.has(placeOf(rule))),
  };
}
