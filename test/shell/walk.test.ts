import { describe, expect, test } from 'vitest';
import { effects, runs, touches } from '../effects/describe-effects.ts';

const opaque = (command) => effects(command).flatMap((effect) => effect.reason ?? []);

describe('words', () => {
  test.each([
    [String.raw`r\m "a"'b' $'\x63'`, ['rm', 'ab', 'c']],
    [String.raw`x ~ ~/a \~ "~" a=~/b ~root`, ['x', '/home/dev', '/home/dev/a', '~', '~', 'a=/home/dev/b', '/root']],
    ['x a{1,2{b,c}} {08..10} {x..z} {,} {a}', ['x', 'a1', 'a2b', 'a2c', '08', '09', '10', 'x', 'y', 'z', '{a}']],
    ['{rm,-rf,x}', ['rm', '-rf', 'x']],
    ['x *.ts "*.ts" *.none', ['x', 'a.ts', 'b.ts', '*.ts', '*.none']],
    ['x .e?v [!a].ts */main.go api/**/*.sql', ['x', '.env', 'b.ts', 'api/main.go', 'api/db/schema.sql']],
    ['v="a  b"; x $v "$v"', ['x', 'a', 'b', 'a  b']],
    ['v="*.ts"; x $v', ['x', 'a.ts', 'b.ts']],
    ['v=; x $v "$v" ${v:-d}', ['x', '', 'd']],
    ['v=a/b.c.d; x ${v##*/} ${v%.*} ${v%%.*} ${v/b/e} ${v:2:1}', ['x', 'b.c.d', 'a/b.c', 'a/b', 'a/e.c.d', 'b']],
    ['v=(a "b c"); v+=(d); x "${v[@]}" ${v[2]}', ['x', 'a', 'b c', 'd', 'd']],
    ['v=a; v=b x $v', ['x', 'a']],
    ['x $(echo a b) "$(pwd)" $(basename /q/r.ts .ts)', ['x', 'a', 'b', '/p', 'r']],
    ['x $OUTSIDE a$(y)b ${!v}', ['x', '\0', 'a\0b', '\0']],
    ['v=a; read v; x $v', ['x', '\0']],
    ['v=a; printf -v v b; x $v', ['x', '\0']],
    ['IFS=/; v=a/b; x $v', ['x', '\0']],
    ['set -- a b; shift; x "$@"', ['x', 'b']],
  ])('%s', (command, words) => {
    const last = effects(command).findLast((effect) => effect.kind === 'run');
    expect([last.name, ...last.args]).toEqual(words);
  });
});

describe('the working folder and variables have their real scope', () => {
  test.each([
    ['cd api && rm x', ['/p/api/x']],
    ['cd api; rm x', ['/p/api/x']],
    ['cd missing && rm x', ['/p/missing/x']],
    ['cd missing; rm x', ['/p/missing/x', '/p/x']],
    ['cd missing || exit; rm x', ['/p/missing/x']],
    ['cd missing || rm x', ['/p/x']],
    ['mkdir new; cd new; rm x', ['/p/new/x']],
    ['rmdir api; cd api; rm x', ['/p/api', '/p/api/x', '/p/x']],
    ['(cd api); rm x', ['/p/x']],
    ['{ cd api; }; rm x', ['/p/api/x']],
    ['cd api & rm x', ['/p/x']],
    ['cd api | cat; rm x', ['/p/x']],
    ['echo $(cd api); rm x', ['/p/x']],
    ['builtin cd api; rm x', ['/p/api/x']],
    ['cd; rm x', ['/home/dev/x']],
    ['cd api; cd -; rm x', ['/p/x']],
    ['pushd api; pushd db; popd; rm x', ['/p/api/x']],
    ['cd "$D" && rm ../x', ['?/../x']],
    ['if t; then cd api; fi; rm x', ['/p/api/x', '/p/x']],
    ['v=a; t && v=b; rm $v', ['/p/b', '/p/a']],
    ['v=a; case $w in 1) v=b ;; esac; rm $v', ['/p/a', '/p/b']],
    ['for v in a b; do rm $v; done', ['/p/a', '/p/b']],
    ['v=a; while t; do rm $v; v=b; done', ['/p/a', '/p/b']],
    ['v=a; for i in 1; do v=b; t && break; v=c; done; rm $v', ['/p/c', '/p/b']],
    ['v=a; f() { local v=b; }; f; rm $v', ['/p/a']],
    ['f() { cd api; }; f; rm x', ['/p/api/x']],
    ['f() { rm "$2"; }; f a b', ['/p/b']],
    ['v=a; bash -c "rm \\$v"', ['?']],
    ['export v=a; bash -c "rm \\$v \\$1" sh b', ['/p/a', '/p/b']],
    ["sh -c 'rm $1' -- a", ['/p/a']],
    ["trap 'rm $v' EXIT; v=a", ['/p/a']],
  ])('%s', (command, paths) => {
    const deletes = touches(command).filter((effect) => !effect.startsWith('write'));
    expect(deletes.sort()).toEqual(paths.map((path) => `delete ${path}`).sort());
  });

  test('a value that a loop keeps changing becomes unknown', () => {
    expect(touches('v=a; while t; do v=$v/b; done; rm $v')).toEqual(['delete ?']);
  });

  test('a function hides the program of its name until it is unset', () => {
    expect(runs('ls() { x; }; ls; unset -f ls; ls')).toEqual(['x', 'unset -f ls', 'ls']);
  });
});

describe('redirects', () => {
  test.each([
    ['x >a 2>>b <c &>d >|e', ['write /p/a', 'write /p/b', 'read /p/c', 'write /p/d', 'write /p/e']],
    ['x 2>&1 >&- >/dev/null </dev/stdin', []],
    ['x >&a', ['write /p/a']],
    ['x <>a', ['read /p/a', 'write /p/a']],
    ['> a', ['write /p/a']],
    ['{ cd api; } > a', ['write /p/a']],
    ['x </dev/tcp/example.com/80', ['fetch example.com', 'read /dev/tcp/example.com/80']],
  ])('%s', (command, expected) => expect(touches(command)).toEqual(expected));

  test('a redirect has no cause, so an allowed command does not vouch for it', () => {
    expect(effects('sh -c "x > a"').at(-1)).not.toHaveProperty('cause');
  });
});

test.each([
  ["cat <<'E'\n$(x)\ny\nE", ['cat']],
  ['cat <<E\n$(x)\ny\nE', ['x', 'cat']],
  ['bash <<E\nx\nE', ['(bash)', 'x']],
  ['bash <<< x', ['(bash)', 'x']],
  ['# only a comment', ['true']],
])('a heredoc is data unless a shell reads it: %j', (command, expected) => expect(runs(command)).toEqual(expected));

test.each([
  'a ) zz',
  'echo (',
  'find . -name a $ACTION',
  'echo $(a |)',
  'echo "a',
  'cat <<E\nx',
  "echo $(( '$(x)' ))",
  "echo ${a['$(x)']}",
  "a['$(x)']=1",
  "cat <<E\n${a:-'$(x)'}\nE",
  "[[ 'a[$(x)]' -eq 1 ]]",
  "printf -v 'a[$(x)]' 1",
  "declare -a v='($(x))'",
  "v='a[$(x)]'; echo $((v))",
  'declare -n v=PATH',
  'echo ${v@P}',
  'echo ${(e)v}',
  'ls *(e:x:)',
  '=ls',
  'echo ${ cd /; }',
  '$CMD a',
  'eval ls',
  'echo ls | sh',
  'bash -c "ls $D"',
  'trap "$T" EXIT',
  'ls \0',
])('what cannot be followed is opaque: %j', (command) => expect(opaque(command)).not.toEqual([]));

test('effects beside a parse error still count', () => {
  expect(runs('git push; if')).toContain('git push');
});
