import { expect } from 'vitest';
import type { Sandbox } from './sandbox.ts';

/** The fenced blocks of one language in a page. */
export const blocksOf = (page: string, language: string) =>
  page
    .split(`\`\`\`${language}\n`)
    .slice(1)
    .map((rest) => rest.split('```')[0]);

/** Types a block's commands. Each must print its lines in this order, where `...` is any text. */
export async function follow(block: string, box: Sandbox, cwd = '.') {
  for (const step of block.split(/^\$ /m).slice(1)) {
    const [line, ...shown] = step.trimEnd().split('\n');
    const [program, ...args] = [...line.matchAll(/"(.*?)"|'(.*?)'|\S+/g)].map(([word, a, b]) => a ?? b ?? word);
    if (program === 'git') {
      box.git('-C', box.path(cwd), ...args);
      continue;
    }
    const { code, stdout, stderr } = await box.afk(args, { cwd });
    const pieces = shown.flatMap((each) => each.split('...')).map((piece) => piece.replace(/[^\w ]/g, '\\$&'));
    expect(stdout + stderr, line).toMatch(new RegExp(pieces.join('.*'), 's'));
    expect([code, stderr], line).toEqual([0, '']);
  }
}
