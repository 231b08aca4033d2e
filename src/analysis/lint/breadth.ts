import { changesAnything, runsAnything } from '../../approval/learning/command-reach.ts';
import { compileRegex, matchesName } from '../../decide/match-name.ts';
import type { Matcher } from '../../decide/rule.ts';
import { matchesWildcard } from '../../decide/wildcard.ts';
import type { ProgramTable } from '../../effects/program.ts';
import { ANY } from '../witness.ts';

const SHELLS = ['bash', 'python', 'node'];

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
  if (matcher.kind === 'tool') return !matcher.input && matchesName(matcher.name, 'bash');
  if (matcher.kind === 'regex') {
    return SHELLS.some((shell) => compileRegex(matcher.source).matcher(`${shell} -c ${ANY}`).find());
  }
  if (matcher.kind === 'command' && matchesWildcard(matcher.program, ANY) && typeof matcher.program !== 'string')
    return true;
  const command = openEnded(matcher);
  return command !== undefined && runsAnything(...command, programs);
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
