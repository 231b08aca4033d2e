import { listApprovers } from '../core/person.ts';
import type { Decision, Finding, Question, RuleLabel, TimeoutAction, Verdict } from '../core/verdict.ts';
import { chainOf, reasonsOf, shortPath, sourceOf, subjectOf } from '../decide/explain.ts';
import { lossFacts } from '../decide/loss-facts.ts';
import { keepsOf } from '../decide/losses.ts';
import type { Places } from '../decide/policy.ts';
import { formatDuration } from '../text/duration.ts';
import { visibleLine } from '../text/visible.ts';
import { paint, paintVerdict, table } from './output.ts';

const UNANSWERED: Record<TimeoutAction, (wait: string) => string> = {
  deny: (wait) => `denied after ${wait} without an answer`,
  park: (wait) => `parked after ${wait} without an answer`,
  allow: (wait) => `allowed after ${wait} without an answer`,
  ask: (wait) => `left to the terminal after ${wait} without an answer`,
  wait: () => 'waits as long as Claude Code lets it',
};

export function decisionJson(decision: Decision, places: Places): object {
  const { verdict, observed, rules, reason, question, findings } = decision;
  return {
    verdict,
    rules,
    reason,
    ...(question && {
      at_desk: question.atDesk ? 'ask' : 'pass',
      timeout_seconds: question.timeout.milliseconds / 1000,
      on_timeout: question.timeout.action,
      approvers: question.approvers,
    }),
    observed: observed?.map((each) => ({ id: each.rule.id, verdict: each.verdict })),
    keeps: keepsOf(decision).map((path) => shortPath(path, places)),
    effects: findings.map((finding) => ({
      kind: finding.effect.kind,
      subject: subjectOf(finding.effect, places),
      part: finding.effect.part,
      chain: finding.effect.chain,
      verdict: finding.verdict,
      basis: finding.basis,
      rules: finding.rules.map(({ id, file, line, layer }) => ({ id, file, line, layer })),
    })),
  };
}

/** A row for each effect with the rule that decided it, then the verdict and its reasons. */
export function decisionLines(decision: Decision, places: Places): string[] {
  const { verdict, observed = [], question, findings } = decision;
  const rows = findings.map((finding) => rowsOf(finding, places));
  // One table aligns the columns of all the findings. Each finding then takes its own lines from the front.
  const lines = table(rows.flat());
  const withChains = findings.flatMap(({ effect }, index) => {
    const chain = chainOf(effect);
    const next = findings[index + 1]?.effect;
    // Effects in a row that share a chain show it once, below the last of them.
    const shown = chain && chain !== (next && chainOf(next)) ? [paint('dim', `  from ${visibleLine(chain)}`)] : [];
    return [...lines.splice(0, rows[index]?.length), ...shown];
  });
  return [
    ...withChains,
    ...(rows.length > 0 ? [''] : []),
    `verdict: ${paintVerdict(verdict)}${question ? ` (${termsOf(question)})` : ''}`,
    ...(verdict === 'allow' ? [] : reasonsOf(decision).map((reason) => `reason: ${visibleLine(reason.trim())}`)),
    ...observed.map((each) => `observed: ${visibleLine(each.rule.id)} would ${wouldDo(each.verdict)}`),
    ...lossFacts(decision, places).map((fact) => visibleLine(fact)),
  ];
}

/** What an observed rule would do, after "would". */
export function wouldDo(verdict: Verdict): string {
  return verdict === 'ask-remote' ? 'ask' : verdict;
}

function rowsOf({ effect, verdict, basis, rules }: Finding, places: Places): string[][] {
  const head = [paintVerdict(verdict), effect.kind, visibleLine(subjectOf(effect, places), 60)];
  if (rules.length === 0)
    return [[...head, paint('dim', basis === 'body' ? `${effect.body}, no known harm` : 'no rule')]];
  return rules.map((rule, index) => [
    ...(index === 0 ? head : ['', '', '']),
    visibleLine(rule.id),
    paint('dim', originOf(rule, places)),
  ]);
}

function originOf(rule: RuleLabel, places: Places): string {
  if (rule.line > 0) return visibleLine(sourceOf(rule, places));
  return rule.layer === 'guard' ? 'built in' : 'config.json';
}

function termsOf({ atDesk, timeout, approvers, approverNames }: Question): string {
  const terms = [UNANSWERED[timeout.action](formatDuration(timeout.milliseconds))];
  if (approvers)
    terms.push(
      approvers.length > 0
        ? `only ${visibleLine(listApprovers(approvers, approverNames))} may allow it`
        : 'the rules share no approver',
    );
  if (!atDesk) terms.push('at the desk it is left to the agent');
  return terms.join('; ');
}
