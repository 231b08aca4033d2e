import type { Call } from '../core/action.ts';
import type { Effect, RunEffect, ToolEffect } from '../core/effect.ts';
import type { Decision, Observation, Verdict } from '../core/verdict.ts';
import { lastSegment } from '../effects/paths.ts';
import { knownHits, withoutNameRules } from './bodies/judge-body.ts';
import { causesOf } from './causes.ts';
import { isObserved } from './conditions.ts';
import { reasonOf } from './explain.ts';
import { isAllow, judgeEffect, type Ruling } from './judge-effect.ts';
import { type Circumstances, type Hit, matchingRules } from './matching-rules.ts';
import type { Policy } from './policy.ts';
import { questionOf } from './question.ts';
import type { RuleTerms } from './rule.ts';
import { hitsInWorkingFolders } from './working-folders.ts';

export const STRICTEST_FIRST: readonly Verdict[] = ['deny', 'ask-remote', 'pass', 'allow'];

export type Judgement = Omit<Decision, 'bodies'>;

/** The rules that match each effect. */
type Hits = Map<Effect, Hit[]>;

/** The verdict on a call's effects, of which the `tool` effect is the first. Pure. */
export function judge(policy: Policy, effects: Effect[], circumstances: Circumstances): Judgement {
  const match = (effect: Effect): Hit[] => matchingRules(policy, effect, circumstances);
  const hits: Hits = new Map();
  const watched = new Set<RuleTerms>();
  let notify = false;
  for (const effect of effects) {
    const own = hitsInWorkingFolders(effect, match, circumstances.relocate);
    hits.set(effect, own);
    for (const { rule, certain } of own) {
      if (isObserved(rule, circumstances.now)) watched.add(rule);
      if (certain && rule.notify) notify = true;
    }
  }
  if (watched.size === 0) return { notify, ...decisionOn(policy, hits, circumstances) };

  const enforcing = (tried?: RuleTerms): Omit<Judgement, 'notify'> => {
    const counts = ({ rule }: Hit): boolean => rule === tried || !watched.has(rule);
    return decisionOn(policy, new Map([...hits].map(([effect, own]) => [effect, own.filter(counts)])), circumstances);
  };
  const observed = [...watched].flatMap((rule): Observation[] => {
    const { verdict, findings } = enforcing(rule);
    const decides = findings.some((finding) => finding.verdict === verdict && finding.rules.includes(rule.label));
    return decides ? [{ rule: rule.label, verdict }] : [];
  });
  return { ...enforcing(), notify, ...(observed.length > 0 && { observed }) };
}

function decisionOn(policy: Policy, hits: Hits, circumstances: Circumstances): Omit<Judgement, 'notify'> {
  const rulings = ([] as Ruling[]).concat(...byCall(hits).map((own) => rulingsOn(policy, own, circumstances)));
  const verdict = STRICTEST_FIRST.find((each) => rulings.some(({ finding }) => finding.verdict === each)) ?? 'pass';
  const deciding = rulings.filter(({ finding }) => finding.verdict === verdict);
  const all = deciding.map(({ finding }) => finding);
  const findings = verdict === 'ask-remote' ? causesOf(all) : all;
  const ids = new Set<string>();
  for (const finding of findings) for (const { id } of finding.rules) ids.add(id);
  const rules = [...ids];
  const explain = (): string => (verdict === 'allow' ? `allowed by ${rules.join(', ')}` : reasonOf(findings, policy));
  return {
    verdict,
    rules,
    reason: circumstances.unexplained ? '' : explain(),
    findings: rulings.map(({ finding }) => finding),
    question: verdict === 'ask-remote' ? questionOf(policy, deciding) : undefined,
  };
}

/** In a batch, each `tool` effect starts another call, whose rules do not cover the others. */
function byCall(hits: Hits): Hits[] {
  const calls: Hits[] = [];
  hits.forEach((own, effect) => {
    if (effect.kind === 'tool') calls.push(new Map());
    calls.at(-1)?.set(effect, own);
  });
  return calls;
}

function rulingsOn(policy: Policy, hits: Hits, circumstances: Circumstances): Ruling[] {
  const { permissionMode } = circumstances;
  const effects = [...hits.keys()];
  const call = effects[0] as ToolEffect;
  const toolRules = hits.get(call)?.filter(canCover) ?? [];
  const intercepted = isIntercepted(policy, call);

  function rulingOn(effect: Effect, own: Hit[]): Ruling | undefined {
    // A wrapper, or a tool that has further effects, does nothing itself. It counts only if a rule objects to it.
    // An MCP tool's arguments show only a part of what it does, and so do a skill's commands.
    const isWrapper =
      effect === call ? hits.size > 1 && !['mcp', 'inert'].includes(call.action.kind) : isIncidental(effect);
    if (isWrapper && own.every(isAllow)) return undefined;
    // An allow of a skill does not name what the skill runs.
    const onTool = call.action.kind === 'inert' ? [] : toolRules.filter((hit) => coversEffect(hit, effect));
    const ruling = judgeEffect(policy, {
      effect,
      hits: own,
      covering: effect === call ? [] : onTool.concat(rulesOfCauses(effect, hits)),
      risky: !isWrapper && (changesThings(effect) || (intercepted === true && isWholeCall(effect, call))),
      intercepted: intercepted ?? true,
      needsWrittenAllow:
        permissionMode === 'dontAsk' || (call.action.kind === 'shell' && call.action.unsandboxed === true),
      isAcceptedEdit: permissionMode === 'acceptEdits' && call.action.kind === 'change' && effect.kind === 'write',
      hasClassifier: permissionMode === 'auto',
    });
    return isWrapper && ruling.finding.basis === 'unmatched' ? undefined : ruling;
  }

  function isHarmlessAsTyped(effect: Effect): boolean {
    const finding = rulingOn({ ...effect, body: undefined }, hits.get(effect) ?? [])?.finding;
    return !finding || finding.verdict === 'allow' || (finding.verdict === 'pass' && effect.kind === 'read');
  }

  const rulings = effects.map((effect) => {
    const all = hits.get(effect) ?? [];
    const known = effect.body ? knownHits(effect, all, effects) : all;
    const own = withoutNameRules(effect, known, effects, isHarmlessAsTyped);
    const ruling = rulingOn(effect, own);
    const asTool = ruling?.finding.basis === 'unmatched' ? projectToolHits(policy, effect, circumstances) : [];
    return asTool.length > 0 ? rulingOn(effect, [...own, ...asTool]) : ruling;
  });
  return rulings.filter((ruling) => ruling !== undefined);
}

/** A program that no rule names counts as `project-tool NAME` if the project's committed checks run it. */
function projectToolHits(policy: Policy, effect: Effect, circumstances: Circumstances): Hit[] {
  if (effect.kind !== 'run' || effect.implied || effect.altered || effect.name !== effect.program) return [];
  const words = [effect.program];
  const spelled = { ...effect, program: 'project-tool', name: 'project-tool', args: words, words, operands: words };
  const found = matchingRules(policy, { ...spelled, flags: [], unknownFlags: false }, circumstances);
  return found.length > 0 && circumstances.isProjectTool?.(effect) ? found : [];
}

/** The files that git takes or a search finds are part of that command, as an inner command is of its wrapper. */
function isIncidental(effect: Effect): boolean {
  return effect.kind === 'run'
    ? effect.wrapper
    : effect.kind === 'commit' || (effect.kind === 'read' && effect.searched === true);
}

function changesThings(effect: Effect): boolean {
  if (effect.kind === 'tool') return effect.action.kind === 'mcp' || effect.action.kind === 'unknown';
  return effect.kind !== 'read';
}

function canCover({ rule, certain }: Hit): boolean {
  return certain && rule.label.action !== 'deny';
}

/** A preset allows a tool for what its name says, not for whatever file or host it is given. */
function coversEffect(hit: Hit, effect: Effect): boolean {
  return !hit.rule.label.preset || !isAllow(hit) || (effect.kind === 'fetch' && effect.ownService === true);
}

/** The written allows and asks that reach an effect from the command that causes it, and from that command's causes. */
function rulesOfCauses(effect: Effect, hits: Hits): Hit[] {
  const { cause } = effect;
  if (!cause) return [];
  const onCause = rulesOfCauses(cause, hits).concat(hits.get(cause) ?? []);
  const written = onCause.filter((hit) => canCover(hit) && !hit.rule.label.preset);
  const isScript = effect.kind === 'run' && (effect.interpreted || (effect.implied && effect.program === 'run-script'));
  if (effect.kind !== 'run' || isScript || (effect.altered && !cause.wrapper)) return written;
  return written.filter((hit) => namesProgram(hit, effect));
}

/** `xargs *` must not cover whatever xargs starts, while `npx prisma *` names what it starts. */
function namesProgram({ matchers }: Hit, { program }: RunEffect): boolean {
  const isProgram = (word: unknown): boolean => typeof word === 'string' && lastSegment(word).split('@')[0] === program;
  return matchers.some((matcher) => matcher.kind === 'command' && matcher.words.some(isProgram));
}

/** Undefined when the user has no `intercept_matcher`. */
function isIntercepted({ intercept }: Policy, { tool, olderTool = tool }: Call): boolean | undefined {
  if (intercept === undefined) return undefined;
  const matcher = new RegExp(`^(?:${intercept})$`);
  return matcher.test(tool) || matcher.test(olderTool);
}

/** Intercepting a tool that reads makes its read risky. Intercepting the shell does not do that to a command's reads. */
function isWholeCall(effect: Effect, { tool, action }: Call): boolean {
  return effect.part === tool && action.kind !== 'shell';
}
