import { isOption } from '../../decide/match/command.ts';
import { SECRET } from '../../decide/match/content.ts';
import { isLiteralName } from '../../decide/match/name.ts';
import type { Matcher, PathMatcher } from '../../decide/rule.ts';
import { regexNeedles } from '../../policy/syntax/patterns/regex-needles.ts';

// What two matchers have in common, where no witness can show it.

/** Whether `stricter` holds for files in only one state, or only for whole folders or single files, and `matcher` for both. */
export function coversOneState(stricter: Matcher, matcher: Matcher): boolean {
  if (stricter.kind !== 'path' || matcher.kind !== 'path') return false;
  return (['recoverable', 'undoable', 'recursive'] as const).some(
    (key) => stricter[key] !== undefined && matcher[key] === undefined,
  );
}

export function isOneCommand(matcher: Matcher): boolean {
  if (matcher.kind !== 'command' || matcher.flags) return false;
  return [matcher.program, ...matcher.words].every((word) => typeof word === 'string');
}

/** False only where nothing can match both. */
export function couldOverlap(a: Matcher, b: Matcher): boolean {
  if (a.kind === 'command' && b.kind === 'command') {
    const others = [b.program, ...b.words];
    for (const [index, word] of [a.program, ...a.words].entries()) {
      const other = others[index];
      if (typeof word !== 'string' || typeof other !== 'string' || isOption(word) || isOption(other)) return true;
      if (word !== other) return false;
    }
    return true;
  }
  if (a.kind === 'path' && b.kind === 'path') {
    const isApart = !`${a.prefix}/`.startsWith(`${b.prefix}/`) && !`${b.prefix}/`.startsWith(`${a.prefix}/`);
    return !(a.anchor === b.anchor && a.anchor !== 'anywhere' && a.prefix && b.prefix && isApart);
  }
  const differ = (x: string, y: string): boolean => isLiteralName(x) && isLiteralName(y) && x !== y;
  if (a.kind === 'domain' && b.kind === 'domain') return !differ(a.host, b.host);
  if (a.kind === 'tool' && b.kind === 'tool') return !differ(a.name, b.name);
  if (a.kind === 'push' || b.kind === 'push') {
    return [a, b].every((each) =>
      each.kind === 'command'
        ? each.program === 'git' && !isOneCommand(each)
        : each.kind === 'push' || each.kind === 'regex',
    );
  }
  return a.kind === 'command' && b.kind === 'regex';
}

/** True only where all that meets the `content` and `git` of `narrow` also meets those of `wide`. */
export function coversContent(wide: PathMatcher, { content = [], git }: PathMatcher): boolean {
  if (wide.git && !git?.every((state) => wide.git?.includes(state))) return false;
  return content.every((own) => wide.content?.some((other) => other === own || isPartOfEveryMatch(other, own)));
}

const IGNORING_CASE = '(?i)';

/** `TODO` is a part of whatever `TODO: \w+` matches. Only an expression that is plain text can be shown to be. */
function isPartOfEveryMatch(part: string, whole: string): boolean {
  const ignoresCase = part.startsWith(IGNORING_CASE);
  const text = ignoresCase ? part.slice(IGNORING_CASE.length) : part;
  if (!(ignoresCase ? whole.toLowerCase().includes(text.toLowerCase()) : whole.includes(text))) return false;
  if (/^$|[\\^$.*+?()[\]{}|]/.test(text) || part === SECRET || whole === SECRET) return false;
  const lowered = text.toLowerCase();
  // Needles are in lower case, so the expression itself has to show that it spells the text in no other way.
  const hasOtherCase = /\(\?\w*i/.test(whole) || whole.replaceAll(text, '\n').toLowerCase().includes(lowered);
  if (hasOtherCase && !ignoresCase) return false;
  return regexNeedles(whole).some((needles) => needles.every((needle) => needle.includes(lowered)));
}
