import { type RunEffect, UNKNOWN } from '../../../core/effect.ts';
import { resolvePath } from '../../file-effects.ts';
import type { Site } from '../../trace.ts';

/** A stand-in for the path that `mktemp` makes and prints. */
export function temporaryPath({ operands, flags }: RunEffect, { cwd, trace }: Site): string {
  const [template] = operands;
  const given = flags.find((flag) => flag.startsWith('--tmpdir='))?.slice('--tmpdir='.length);
  const inTemp = template === undefined || flags.includes('-t') || flags.includes('--tmpdir');
  const path = resolvePath(template ?? `tmp.${trace.created.size}XXXXXX`, given ?? (inTemp ? '/tmp' : cwd), trace);
  if (flags.includes('-d') && !path.includes(UNKNOWN)) trace.created.add(path);
  return path;
}
