import { flagValues, hasFlag, type RunEffect, UNKNOWN } from '../../../core/effect.ts';
import { resolvePath } from '../../file-effects.ts';
import type { Site } from '../../trace.ts';

/** A stand-in for the path that `mktemp` makes and prints. */
export function temporaryPath(run: RunEffect, { cwd, trace }: Site): string {
  const [template] = run.operands;
  const [given] = flagValues(run, '--tmpdir');
  const inTemp = template === undefined || hasFlag(run, '-t', '--tmpdir');
  const path = resolvePath(template ?? `tmp.${trace.created.size}XXXXXX`, given ?? (inTemp ? '/tmp' : cwd), trace);
  if (hasFlag(run, '-d') && !path.includes(UNKNOWN)) trace.created.add(path);
  return path;
}
