import type { RuleLabel } from '../decide/decision.ts';
import type { LoadedPolicy } from './assemble.ts';
import type { Diagnostic } from './diagnostic.ts';
import { loadFile } from './load.ts';
import { parsePolicyFile } from './policy-file.ts';
import { presetSource } from './presets.ts';
import type { Project } from './project.ts';
import { runTests, type TestResult } from './run-tests.ts';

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
  const covered = new Set(deciding);
  const faults = new Map(
    policies.flatMap(({ diagnostics }) => diagnostics.map((each) => [JSON.stringify(each), each] as const)),
  );
  return {
    policies,
    results,
    diagnostics: [...faults.values()],
    rules,
    uncovered: rules.filter((rule) => !covered.has(placeOf(rule))),
  };
}
