import type { Rule } from '../../decide/rule.ts';
import { indexRules } from '../../decide/rule-index.ts';
import type { LoadedPolicy } from '../layers/assemble.ts';
import { loadFile } from '../load.ts';
import type { Project } from '../project.ts';
import { runTests, type TestResult } from '../run-tests.ts';

function withRules(policy: LoadedPolicy, added: Rule[]): LoadedPolicy {
  const rules = [...policy.rules, ...added];
  return { ...policy, rules, index: indexRules(rules) };
}

/** Gives a check for new rules: the first test, in any layer, that passes now and would fail with them. */
export function testsGuarding(policy: LoadedPolicy, project: Project): (added: Rule[]) => TestResult | undefined {
  const suites = policy.files
    .filter(({ tests }) => tests.length > 0)
    .map((file) => {
      const alone = loadFile(file.file, project, { folder: file.folder });
      const tests = runTests(alone, file).flatMap(({ test, failure }) => (failure ? [] : test));
      return { alone, passing: { ...file, tests } };
    });
  return (added) =>
    suites.flatMap(({ alone, passing }) => runTests(withRules(alone, added), passing)).find(({ failure }) => failure);
}
