import { expect, test } from 'vitest';
import { effects, touches } from '../effects/describe-effects.ts';

const inZsh = (text) => `zsh -c '${text}'`;

test.each([
  ...['>! a', '>!a', '>| a', '>>! a', '>>| a', '&>! a', '&>| a', '>&! a', '>&| a', '2>! a'].map((to) => [
    `x ${to}`,
    ['write /p/a'],
  ]),
  ['x "$(y >! a)" `y >! b`', ['write /p/a', 'write /p/b']],
  ['x ">! a"', []],
  ['x &! rm a; y &| rm b', ['delete /p/a', 'delete /p/b']],
  ['v=(a b); rm ${v[1]}', ['delete /p/a']],
  ['v=(a b); rm $v[2] "$v[-2]/c"', ['delete /p/b', 'delete /p/a/c']],
  ['v=(a b); v+=c; rm $v', ['delete /p/a', 'delete /p/b', 'delete /p/c']],
  ['v=(a b); rm "$v"', ['delete /p/a b']],
  ['v="a b"; rm $v', ['delete /p/a b']],
  ['v=ab; rm $v[1]', ['delete ?']],
  ['v=/etc/a.c; rm $v:h/b $v:t:r', ['delete /etc/b', 'delete /p/a']],
  ['v=/etc; rm ~v/a', ['delete /etc/a']],
  ['rm =node', ['delete /usr/bin/node']],
  ['repeat 2 noglob rm a', ['delete /p/a']],
  ['x | cd api; rm a', ['delete /p/api/a']],
  ['command cd api; rm a', ['delete /p/a']],
])('zsh reads %s', (text, expected) => expect(touches(inZsh(text))).toEqual(expected));

test.each([
  'rm $=v',
  'rm ${=v}',
  'rm a/$~v',
  'rm ${^v}',
  'setopt shwordsplit',
  'set -A v a',
  'x =(y)',
  'for v (a b) rm $v',
])('zsh: %s is opaque', (text) => expect(effects(inZsh(text)).map(({ kind }) => kind)).toContain('opaque'));

test('`path` is PATH', () => expect(effects(inZsh('path=(/x $path); ls')).at(-1).altered).toContain('PATH'));

test('Bash writes a file named `!`', () => expect(touches('x >! a')).toEqual(['write /p/!']));
