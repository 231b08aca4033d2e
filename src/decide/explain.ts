import { type Effect, UNKNOWN } from '../core/effect.ts';
import type { Decision, Finding, RuleLabel } from '../core/verdict.ts';
import { canonicalPath, nativePath, pathBelow } from '../effects/paths.ts';
import { commandRedactor } from '../secrets/redact.ts';
import { shellQuote } from '../text/shell-quote.ts';
import { shorten } from '../text/visible.ts';
import { isFileEffect } from './match/effect.ts';
import type { Places, Policy } from './policy.ts';

type Anchors = Pick<Places, 'platform' | 'home' | 'root'>;

export const MOST_REASONS = 5;
const LONGEST_SUBJECT = 200;
const LONGEST_LINK = 80;

/** Relative inside the project, with `~` inside HOME. */
export function shortPath(path: string, { platform, home, root }: Anchors): string {
  if (path[0] === UNKNOWN) return path;
  const canonical = canonicalPath(path, root, platform);
  const inProject = pathBelow(root, canonical);
  if (inProject !== undefined) return inProject || '.';
  const inHome = pathBelow(home, canonical);
  return inHome === undefined ? nativePath(canonical, platform) : `~${inHome && '/'}${inHome}`;
}

/** `afk.policy.yaml:12`, `afk:git:40` */
export function sourceOf({ file, line }: RuleLabel, anchors: Anchors): string {
  const name = file.startsWith('afk') ? file : shortPath(file, anchors);
  return line > 0 ? `${name}:${line}` : name;
}

/** A rule without an id is already named for its place. */
export function cite(rule: RuleLabel, anchors: Anchors): string {
  const source = sourceOf(rule, anchors);
  if (rule.line === 0) return rule.id;
  return source.endsWith(rule.id) ? source : `${rule.id} at ${source}`;
}

/** What an effect acts on: a command, a path, a URL or a tool. */
export function subjectOf(effect: Effect, anchors: Anchors): string {
  const known = (text: string): string => text.replaceAll(UNKNOWN, '…');
  if (isFileEffect(effect)) return known(shortPath(effect.path, anchors));
  if (effect.kind === 'fetch') return known(effect.url);
  if (effect.kind !== 'run') return effect.kind === 'tool' ? effect.tool : effect.part;
  const quoted = (word: string): string => (/^[^\s'"]+$/.test(word) ? word : JSON.stringify(word));
  return [effect.name, ...effect.args].map((word) => quoted(known(word))).join(' ');
}

/** How the call comes to an effect of a task or a script: `npm test → package.json#pretest → scripts/db.sh:4`. */
export function chainOf({ chain }: Effect): string | undefined {
  return chain?.map((link) => shorten(commandRedactor(link)(link.replaceAll(UNKNOWN, '…')), LONGEST_LINK)).join(' → ');
}

export function goneNote(what: string, file: string): string {
  return `${what} is gone from ${file}, and holds until the user accepts that with \`afk trust\`.`;
}

/** Says so if a setting that is gone from its file had a part in the verdict. A rule says it in its own reason. */
export function withKeptSettings(decision: Decision, { kept }: Policy): Decision {
  if (!kept || decision.verdict === 'allow' || decision.verdict === 'pass') return decision;
  const deciding = decision.findings.filter(({ verdict }) => verdict === decision.verdict);
  const isShutOut = deciding.some(({ verdict, basis }) => verdict === 'deny' && basis !== 'rule');
  const programs = kept.programs.filter((name) => deciding.some(({ effect }) => effect.cause?.program === name));
  const settings = [
    ...(kept.unmatched && isShutOut ? ['unmatched: deny'] : []),
    ...programs.map((name) => `programs.${name}`),
  ];
  const notes = settings.map((setting) => goneNote(`\`${setting}\``, 'the policy file'));
  return { ...decision, reason: [decision.reason, ...notes].join('\n') };
}

/** A secret that has been cut may no longer show as one, so a long subject is redacted first. So is a line of a file. */
function shortSubject(effect: Effect, anchors: Anchors): string {
  const subject = subjectOf(effect, anchors);
  if (subject.length <= LONGEST_SUBJECT && !effect.chain) return subject;
  const hide = commandRedactor(effect.kind === 'fetch' ? `${effect.part}\n${shellQuote(subject)}` : effect.part);
  return shorten(hide(subject), LONGEST_SUBJECT);
}

/** Why the deciding findings fell as they did, without the effects. A rule that gives no reason is named. */
export function reasonsOf({ verdict, findings }: Decision): string[] {
  const reasons = findings.flatMap(({ verdict: own, basis, reason, rules: [rule] }) => {
    if (own !== verdict) return [];
    if (reason || basis !== 'rule' || !rule) return reason || [];
    return `the rule \`${rule.id}\` ${rule.action === 'deny' ? 'denies' : 'asks about'} this`;
  });
  return [...new Set(reasons)];
}

/** One line for each deciding finding: the effect, why, and the rule's place. */
export function reasonOf(findings: Finding[], anchors: Anchors): string {
  const lines = new Set<string>();
  for (const { effect, reason, rules } of findings.filter(({ basis }) => basis !== 'covered')) {
    if (lines.size === MOST_REASONS) return [...lines, 'and more'].join('\n');
    const verb = isFileEffect(effect) || effect.kind === 'fetch' ? `${effect.kind} ` : '';
    const places = rules.map((rule) => cite(rule, anchors));
    const source = places.length > 0 ? ` (rule ${places.join(', ')})` : '';
    const line = isFileEffect(effect) ? effect.content?.matches[0]?.line : undefined;
    const from = chainOf(effect);
    lines.add(
      `${verb}\`${shortSubject(effect, anchors)}\`${line ? `, line ${line}` : ''}${from ? ` (${from})` : ''}${reason && `: ${reason}`}${source}`,
    );
  }
  return [...lines].join('\n');
}
