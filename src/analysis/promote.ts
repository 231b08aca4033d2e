import { shellCall } from '../agents/claude/tools.ts';
import { holdsSecret } from '../policy/learn/holds-secret.ts';
import { belongsTo, learnedRules, removeLearned } from '../policy/learn/learned-rules.ts';
import { withPolicyLock } from '../policy/learn/policy-editing.ts';
import { ruleEntry } from '../policy/learn/rule-yaml.ts';
import type { Project } from '../policy/project.ts';
import type { SourceRule } from '../policy/syntax/compile-rule.ts';
import { ruleFingerprint } from '../policy/trust/loosenings.ts';
import { commandRedactor, HIDDEN, redactCommand } from '../secrets/redact.ts';
import { didYouMean } from '../text/did-you-mean.ts';
import { UserError } from '../user-error.ts';
import { type Addition, draftPolicy, editTeamPolicy, extendPolicy } from './team-policy.ts';

/** Moves learned rules, or all of them, into the team's policy. Nothing changes unless all can move. */
export function promote(project: Project, ids: string[]): Promise<SourceRule[]> {
  return withPolicyLock(project.home, () => {
    const chosen = choose(learnedRules(project), ids);
    if (chosen.length === 0) return [];
    const secret = chosen.find(({ spec }) => holdsSecret(spec, commandRedactor(spec.learned?.call ?? '')));
    if (secret) {
      const { id } = secret.rule.label;
      const help = `remove it with \`afk policy learned --remove ${id}\`, or name the other rules to promote them`;
      throw new UserError(`\`${id}\` holds a secret, and the team's policy is committed`, help, 1);
    }
    const fingerprintOf = (source: SourceRule): string => ruleFingerprint(source, '');
    editTeamPolicy(project, (text) => {
      const present = new Set(draftPolicy(text, project).files.flatMap(({ rules }) => rules.map(fingerprintOf)));
      const fresh = chosen.filter((source) => !present.has(fingerprintOf(source)));
      const extension = extendPolicy(
        text,
        fresh.map((source) => additionOf(source, project)),
        project,
      );
      const [[untested], [broken]] = [extension.untested, extension.broken];
      if (broken) throw new UserError(`promoting would break the test \`${broken}\``, 'name the rules to promote', 1);
      if (!untested) return extension;
      const { id } = fresh[extension.rules.indexOf(untested)]?.spec ?? {};
      const help = '`afk policy lint` shows what shadows it; name the other rules to promote them';
      throw new UserError(`\`${id}\` would decide no call in the team's policy`, help, 1);
    });
    // The team's copy is written first, so a failure in between loses nothing.
    return removeLearned(project, ({ id }) => chosen.some(({ spec }) => spec.id === id));
  });
}

function choose(learned: SourceRule[], ids: string[]): SourceRule[] {
  const unknown = ids.find((id) => !learned.some(({ spec }) => belongsTo(spec, id)));
  if (unknown === undefined)
    return learned.filter(({ spec }) => (ids.length === 0 && !spec.expires) || ids.some((id) => belongsTo(spec, id)));
  const close = didYouMean(
    unknown,
    learned.map(({ rule }) => rule.label.id),
  );
  const help = close ? `did you mean \`${close}\`?` : '`afk policy learned` lists them';
  throw new UserError(`there is no learned rule \`${unknown}\``, help);
}

function additionOf({ spec: { id = 'promoted', learned, ...spec } }: SourceRule, { home, root }: Project): Addition {
  const call = learned?.call ?? '';
  // The test is committed, so it holds nothing of this machine. Any variable may be a secret that afk cannot tell.
  const isShareable =
    call.length <= 100 &&
    ![home, root, HIDDEN, '\n'].some((text) => call.includes(text)) &&
    !/(?:^|\s)["']?\w+=/.test(call) &&
    redactCommand(call) === call;
  return {
    id: id.replace(/^learned-(.+)-[\da-f]{4}/, '$1'),
    entry: ruleEntry(spec),
    ...(spec.command && isShareable && { example: shellCall(call) }),
  };
}
