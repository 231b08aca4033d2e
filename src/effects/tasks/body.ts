import type { Body } from '../programs/inner-step.ts';

export function languageOfShebang(text: string): string | undefined {
  if (!text.startsWith('#!')) return undefined;
  const [line = ''] = text.split('\n', 1);
  if (/\b(?:ba|z|da|k|a|pw)?sh\b/.test(line)) return 'shell';
  if (/python|\buv\b/.test(line)) return 'python';
  return /\b(?:node|tsx|bun|deno|zx)\b/.test(line) ? 'javascript' : /ruby/.test(line) ? 'ruby' : 'code';
}

export function joined(bodies: Body[]): Body {
  const holds = (key: keyof Body): boolean => bodies.length > 0 && bodies.every((body) => body[key]);
  return {
    steps: bodies.flatMap(({ steps }) => steps),
    isWholeProgram: holds('isWholeProgram'),
    bodyRead: holds('bodyRead'),
    searchedCode: bodies.some((body) => body.searchedCode),
  };
}

/** A body that cannot be read is opaque, even where a committed line runs it. */
export function orOpaque(work: () => Body): Body {
  try {
    return work();
  } catch (error) {
    return { steps: [{ kind: 'opaque', reason: (error as Error).message, at: { body: undefined } }] };
  }
}
