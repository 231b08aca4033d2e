import { editPolicy, teamPolicyOf } from '../approval/learning/policy-editing.ts';
import { appendEntries } from '../approval/learning/splice.ts';
import type { Rule } from '../decide/rule.ts';
import type { ToolCall } from '../effects/effect.ts';
import type { LoadedPolicy } from '../policy/assemble.ts';
import { PolicyError } from '../policy/diagnostic.ts';
import { loadFile } from '../policy/load.ts';
import { readPolicyText } from '../policy/policy-text.ts';
import type { Project } from '../policy/project.ts';
import { nameOfTest, runTests } from '../policy/run-tests.ts';
import { testFor } from './rule-test.ts';

export const BLANK_POLICY = 'version: 1\n';

export interface Addition {
  id: string;
  /** The rule as it is to be written, without its id. */
  entry: object;
  /** A real call, which makes a better test than a made-up one. */
  example?: ToolCall;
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
  const read = (name: string) => (name === file ? text.replace(/^\uFEFF/, '') : readPolicyText(name));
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
