import { compileRegex, matchesName } from '../../decide/match/name.ts';
import { matchesWildcard } from '../../decide/match/wildcard.ts';
import type { Matcher } from '../../decide/rule.ts';
import type { ProgramTable } from '../../effects/programs/program.ts';
import { changesAnything, runsAnything } from '../../policy/learn/command-grant.ts';
import { ANY } from '../witness.ts';
import { presetRules } from './names.ts';

const SHELLS = ['bash', 'python', 'node'];

let shipped: Set<string> | undefined;

/** The presets allow a few launchers, such as `xargs *`, because what they start is judged on its own. */
function isShipped(matcher: Matcher): boolean {
  shipped ??= new Set(
    presetRules().flatMap(({ label, matchers }) =>
      label.action === 'allow' ? matchers.map((each) => JSON.stringify(each)) : [],
    ),
  );
  return shipped.has(JSON.stringify(matcher));
}

/** The program and the words before a closing star; undefined if the pattern does not end in one. */
function openEnded(matcher: Matcher): [program: string, args: string[]] | undefined {
  if (matcher.kind !== 'command' || matcher.flags || matcher.words.at(-1) !== null) return undefined;
  const { program, words } = matcher;
  const name = typeof program === 'string' ? program : SHELLS.find((shell) => matchesWildcard(program, shell));
  const head = words.slice(0, words.indexOf(null)).map((word) => [word].flat().join(ANY));
  return name === undefined ? undefined : [name, head];
}

/** Whether an allow with this matcher amounts to allowing every command. */
export function allowsAnyCode(matcher: Matcher, programs: ProgramTable): boolean {
  if (matcher.kind === 'tool') return !matcher.input && !matcher.readOnly && matchesName(matcher.name, 'bash');
  if (matcher.kind === 'regex') {
    return SHELLS.some((shell) => compileRegex(matcher.source).matcher(`${shell} -c ${ANY}`).find());
  }
  const isAnyProgram = matcher.kind === 'command' && Array.isArray(matcher.program) && !matcher.program.join('');
  const command = openEnded(matcher);
  return (isAnyProgram || (command !== undefined && runsAnything(...command, programs))) && !isShipped(matcher);
}

/** Whether an allow with this matcher lets any file be changed. */
export function allowsAnyChange(matcher: Matcher, programs: ProgramTable): boolean {
  if (matcher.kind === 'tool') return !matcher.input && ['write', 'edit'].includes(matcher.name);
  if (matcher.kind === 'path') {
    return matcher.access !== 'read' && matcher.prefix === '' && ['home', 'absolute'].includes(matcher.anchor);
  }
  const command = openEnded(matcher);
  return command !== undefined && changesAnything(...command, programs);
}
