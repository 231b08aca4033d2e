import type { LearningScope, Person } from '../../approval/request.ts';
import type { Call } from '../../core/action.ts';
import { callText } from '../../decide/call-text.ts';
import { type CallContext, decide } from '../../decide/decide.ts';
import { shortPath } from '../../decide/explain.ts';
import type { Rule } from '../../decide/rule.ts';
import { redact } from '../../secrets/redact.ts';
import { shorten } from '../../text/visible.ts';
import { UserError } from '../../user-error.ts';
import type { LoadedPolicy } from '../layers/assemble.ts';
import { loadLayers } from '../load.ts';
import { projectOf } from '../project.ts';
import { nameOfTest } from '../run-tests.ts';
import type { SourceRule } from '../syntax/compile-rule.ts';
import { ruleFingerprint } from '../trust/loosenings.ts';
import { changeTrust } from '../trust/store.ts';
import { testsGuarding } from './broken-tests.ts';
import { candidateFor } from './candidate.ts';
import { belongsTo, nameOfGrants, removeLearned, saveLearned } from './learned-rules.ts';
import { withPolicyLock } from './policy-editing.ts';
import { listYaml, ruleEntry } from './rule-yaml.ts';

const LONGEST_NOTED_CALL = 500;

export interface Lesson {
  home: string;
  startDir: string;
  call: Call;
  context: CallContext;
  scope: LearningScope;
  by: Person;
}

export interface Learned {
  id: string;
  yaml: string;
  /** Empty unless the scope is `session`. Each has `id` as its own. */
  sessionRules: Rule[];
}

/** Allow All. Saves and trusts the rule, unless the scope is `session`. Throws a UserError that says why it cannot. */
export function learn({ home, startDir, call, context, scope, by }: Lesson): Promise<Learned> {
  const project = projectOf({ home, startDir });
  return withPolicyLock(home, async () => {
    const policy = loadLayers(project);
    const candidate = candidateFor(policy, call, context, scope);
    if ('refused' in candidate) {
      const earlier = learnedAllowing(policy, call, context);
      if (earlier.length > 0) return describe(earlier);
      throw new UserError(candidate.refused);
    }
    const broken = testsGuarding(policy, project)(candidate.rules);
    if (broken) {
      const place = `${shortPath(broken.file, policy)}:${broken.test.line}`;
      throw new UserError(`the rule would break the test \`${nameOfTest(broken.test)}\` at ${place}`);
    }
    const { grants, rules } = candidate;
    if (scope === 'session') {
      const id = `session-${nameOfGrants(grants)}`;
      const yaml = listYaml(grants.map((grant) => ruleEntry({ action: 'allow', ...grant })));
      return { id, yaml, sessionRules: rules.map((rule) => ({ ...rule, label: { ...rule.label, id } })) };
    }
    const learned = {
      by: by.name.trim() || String(by.id ?? by.via),
      call: shorten(redact(callText(call, policy)).trim(), LONGEST_NOTED_CALL) || undefined,
    };
    return describe(await saveLearned(project, grants, learned));
  });
}

/** Another session may have learned the same thing a moment ago. */
function learnedAllowing(policy: LoadedPolicy, call: Call, context: CallContext): SourceRule[] {
  const { verdict, rules } = decide(policy, call, context);
  const all = verdict === 'allow' ? policy.files.flatMap((file) => file.rules) : [];
  return all.filter(({ spec, rule }) => spec.learned && rules.includes(rule.label.id));
}

function describe(sources: SourceRule[]): Learned {
  const yaml = listYaml(sources.map(({ spec }) => ruleEntry({ ...spec, learned: undefined })));
  return { id: sources[0]?.rule.label.id ?? '', yaml, sessionRules: [] };
}

/** Removes a learned rule, and the trust that it was given. */
export function unlearn({ home, startDir, id }: { home: string; startDir: string; id: string }): Promise<void> {
  const project = projectOf({ home, startDir });
  return withPolicyLock(home, async () => {
    const removed = removeLearned(project, (spec) => belongsTo(spec, id));
    if (removed.length === 0)
      throw new UserError(`there is no learned rule \`${id}\``, '`afk policy learned` lists them');
    await changeTrust(project, (fingerprints) => {
      for (const source of removed) fingerprints.delete(ruleFingerprint(source, ''));
    });
  });
}
