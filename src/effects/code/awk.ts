import { UNKNOWN } from '../../core/effect.ts';
import type { CodeReading } from './reading.ts';

/** A slash starts a pattern only where an operand is expected. */
const LITERAL =
  /"((?:\\.|[^"\\\n])*)"|(?<=(?:^|[\n{};(,~!&|=])[ \t]{0,40})\/(?:\\.|\[[^\]\n]{0,80}\]|[^/\\\n])+\/|#.*/g;

export function readAwk(script: string): CodeReading {
  const strings: string[] = [];
  const code = script.replace(LITERAL, (_, text?: string) =>
    text === undefined ? ' ' : `"${strings.push(text) - 1}"`,
  );
  if (/\bsystem\b|(?<!\|)\|(?!\|)|@\w/.test(code)) return { nature: 'acts' };
  const named = (target: string): string => strings[Number(/^\s*"(\d+)"\s*\)?\s*$/.exec(target)?.[1] ?? -1)] ?? UNKNOWN;
  const writes: string[] = [];
  for (const [statement] of code.matchAll(/\bprintf?\b(?:,\s*\n|\\\n|[^;}\n])*/g)) {
    const target = redirectOf(statement);
    if (target !== undefined) writes.push(named(target));
  }
  const reads = [...code.matchAll(/\bgetline\b[^<;)\n]{0,80}<\s*("\d+"|\w+)/g)].map(([, source = '']) => named(source));
  const variables = [...code.matchAll(/\bENVIRON\b(?:\["(\d+)"\])?/g)].map(([, index]) => strings[Number(index)] ?? '');
  return { nature: 'plain', reads, writes, variables };
}

/** Inside brackets, `>` compares. */
function redirectOf(statement: string): string | undefined {
  let depth = 0;
  for (const { 0: token, index } of statement.matchAll(/[()[\]]|>[>=]?/g)) {
    if (token === '(' || token === '[') depth++;
    else if (token === ')' || token === ']') depth--;
    else if (depth <= 0 && token !== '>=') return statement.slice(index + token.length);
  }
  return undefined;
}
