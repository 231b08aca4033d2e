/** The globs that one with `{a,b}` stands for. One with more than three such lists stays as it is. */
export function withoutBraces(glob: string): string[] {
  const [, before, list, after] = /^([^{]*)\{([^{}]*)\}(.*)$/s.exec(glob) ?? [];
  if (list === undefined || glob.split('{').length > 4) return [glob];
  return list.split(',').flatMap((each) => withoutBraces(`${before}${each}${after}`));
}
