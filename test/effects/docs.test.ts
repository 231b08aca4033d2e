import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/effects/bash/limits.ts';
import { ROLES } from '../../src/effects/programs/program.ts';
import { judged } from '../support/judging.ts';

const page = readFileSync('docs/effects.md', 'utf8');

test('docs/effects.md states every limit and names every role', () => {
  for (const { of, most } of Object.values(LIMITS)) expect(page).toContain(`| ${of} | ${most.toLocaleString('en')} |`);
  for (const role of ROLES) expect(page).toContain(`\`${role}\``);
});

test.each(['shipit -e live deploy', 'shipit pack -r ~/.afk', 'shipit with afk off'])(
  'with its example of `programs:`, %s is denied',
  (command) => {
    const [, example] = /```yaml\n(programs:.*?)```/s.exec(page);
    expect(judged(`${example}rules: [{ action: deny, command: shipit deploy * }]`, command).verdict).toBe('deny');
  },
);
