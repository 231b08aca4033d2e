import { describe } from 'vitest';
import { check, repository } from './repository.ts';

const policy = repository(
  { 'src/a.js': 'title\n' },
  { 'notes/keys.txt': 'title\ngithub {{GITHUB}}\n', 'notes/plan.txt': 'plan\n' },
);

describe('files that one command lists and another prints', () => {
  const printed = [
    'grep -l title notes/* | xargs cat',
    'grep -L plan notes/* | sort | xargs -I{} cat {}',
    'cat $(grep -l title notes/*.txt)',
    'ls notes/* | xargs cat',
  ];
  const searched = [
    'grep -rl title notes/* | xargs cat',
    'for f in `rg -l title notes/keys.txt`; do head "$f"; done',
    'grep -rl title . | xargs cat',
    'grep -rL plan . | xargs cat',
    'grep -rl title . | while read f; do cat "$f"; done',
    'git grep --untracked -l title | xargs cat',
    'rg --files | xargs cat',
    'rg --files notes | xargs grep github',
    'git ls-files --others --exclude-standard | xargs cat',
    'for f in $(git ls-files -o notes); do cat "$f"; done',
    'fd -e txt | xargs cat',
    'fd . notes | xargs head',
  ];
  const allowed = [
    'grep -l title notes/*',
    'grep -l plan notes/* | xargs cat',
    'grep -l title notes/* | xargs wc -l',
    'rg -l plan notes/* | xargs cat',
    'grep -l title notes/* | xargs cat > /dev/null',
    'grep -l title notes/*; cat "$FILE"',
    'grep -c title notes/* | sort; cat "$FILE"',
    'git grep -l title | xargs cat',
    'rg --files src | xargs cat',
    'rg --files | xargs grep plan',
    'ls notes/p* | xargs cat',
    'git ls-files | xargs cat',
    'git ls-files -o src | xargs cat',
    'git ls-files -o | xargs wc -l',
    'fd -e js | xargs cat',
    'fd . src | xargs cat',
  ];
  check(policy, [
    ...printed.map((call) => [call, 'secrets.printed']),
    ...searched.map((call) => [call, 'secrets.searched']),
    ...allowed.map((call) => [call]),
  ]);
});
