import { describe, expect, test } from 'vitest';
import { programsSchema } from '../../src/policy/syntax/program-schema.ts';
import { effects, runs, touches } from './describe-effects.ts';

describe('arguments', () => {
  test.each([
    [
      'git -C api -c color.ui=never push -uf origin',
      ['push', '-uf', 'origin'],
      ['push', 'origin'],
      ['-C=api', '--force'],
    ],
    ['git push --forc', ['push', '--forc'], ['push'], ['--force']],
    ['git push origin :old', ['push', 'origin', ':old'], ['push', 'origin', ':old'], ['--delete']],
    ['curl -fXPOST x', ['-fXPOST', 'x'], ['x'], ['--fail', '--request=POST']],
    ['npm -w api i a', ['install', 'a'], ['install', 'a'], ['--workspace=api']],
    ['docker compose -f a.yml down -v', ['compose', 'down', '-v'], ['compose', 'down'], ['--volumes']],
    ['cargo +nightly t', ['test'], ['test'], []],
    ['go test --run=A .', ['test', '--run=A', '.'], ['test', '.'], ['-run=A']],
    ['unheard-of -force --a=b c', ['-force', '--a=b', 'c'], ['c'], ['-force', '-f', '--a', '--a=b']],
    ['constructor toString', ['toString'], ['toString'], []],
  ])('%s', (command, words, operands, flags) => {
    expect(effects(command)[0]).toMatchObject({ words, operands, flags: expect.arrayContaining(flags) });
  });

  test.each([
    ['git commit -m --amend', '--amend'],
    ['rm -- -r', '-r'],
    ['git push --force-with-lease', '--force'],
  ])('%s does not have %s', (command, flag) => expect(effects(command)[0].flags).not.toContain(flag));

  test.each([
    ['git push $F', true],
    ['git push --$F', true],
    ['git commit -m "$F"', false],
    ['git push origin/$F', false],
    ['git add -- $F', false],
  ])('%s may hide an option: %s', (command, hides) => expect(effects(command)[0].unknownFlags).toBe(hides));
});

test.each([
  ['timeout -s KILL 5 nice -n1 x -s', ['(timeout -s KILL 5 nice -n1 x -s)', '(nice -n1 x -s)', 'x -s']],
  ['env -u A B=1 x', ['(env -u A B=1 x)', 'x']],
  ['command -v x', ['command -v x']],
  ['./env x', ['./env x', 'x', '(run-task env)']],
  ['sudo -u a x', ['sudo -u a x', 'x!']],
  ['ssh -p 22 h "x; y"', ['ssh -p 22 h x; y', 'x!', 'y!']],
  ['docker exec -u a c x', ['docker exec -u a c x', 'x!']],
  ['y | xargs -n1 x', ['y', '(xargs -n1 x)', 'x ?']],
  ['echo a | xargs -I% x %.b', ['echo a', '(xargs -I% x %.b)', 'x a.b']],
  ['npx x@2 a', ['(npx x@2 a)', 'x a']],
  ['npx @any/git a', ['(npx @any/git a)', '@any:git a']],
  ['uv run python -m x', ['(uv run python -m x)', '(python -m x)', 'x']],
  ['cd api && sh t.sh', ['cd api', '(sh t.sh)', './api/t.sh', '(run-task api t sh)']],
  ['/usr/bin/x; node_modules/.bin/y; /opt/z', ['x', 'y', '/opt/z', '(run-task z)']],
  ['PATH=/o x', ['env PATH=/o x', 'x!']],
  ['export LD_PRELOAD=o; x', ['export LD_PRELOAD=o', 'env LD_PRELOAD=o x', 'x!']],
  ['PYTHONPATH=/o x', ['env PYTHONPATH=/o x', 'x!']],
  ['PYTHONPATH=src GIT_PAGER=cat CI=1 x', ['x']],
  ['git -c core.pager=x log', ['git -c core.pager=x log!', '(eval git)!']],
  ['echo $A ${#B}', ['echo ? 1000', '(printenv A)']],
  ['cc -o /tmp/a a.c; /tmp/a', ['cc -o /tmp/a a.c', '(/tmp/a)', '(run-task a)']],
  ['cc -o /tmp/a /tmp/a.c; /tmp/a', ['cc -o /tmp/a /tmp/a.c', '/tmp/a', '(run-task a)']],
  ['git checkout api', ['git checkout api', 'git restore api']],
  ['git checkout main', ['git checkout main']],
  ['make a:b dbReset X=1', ['make a:b dbReset X=1', '(run-task a b)', '(run-task db reset)']],
])('what runs: %s', (command, expected) => expect(runs(command)).toEqual(expected));

test.each([
  ['grep -e a -f pats b.ts', ['read /p/pats', 'read /p/b.ts']],
  ['grep -rA 3 a', ['read -r /p']],
  ['grep -r a api b.ts', ['read -r /p/api', 'read /p/b.ts']],
  ['ls api .env', ['read /p/api']],
  ['rm -r api a.ts', ['delete -r /p/api', 'delete /p/a.ts']],
  ['rm *.ts', ['delete -r /p/a.ts', 'delete -r /p/b.ts']],
  ['rm api/db/*', ['delete -r /p/api/db/schema.sql', 'delete -r /p/api/db']],
  ['cp a.ts api', ['read /p/a.ts', 'write /p/api/a.ts']],
  ['mv api v2', ['read /p/api', 'delete -r /p/api', 'write -r /p/v2']],
  ['tar xzf a.tgz -C api', ['read /p/a.tgz', 'write -r /p/api']],
  ['tar -cf a.tar api', ['write /p/a.tar', 'read -r /p/api']],
  ['gofmt -w . api', ['read /p', 'write /p', 'read /p/api', 'write -r /p/api']],
  ['cat $(find api -name "*.go")', ['read /p/api', 'read -r /p/api', 'read /p/api/**/*.go']],
  ['cp $FILES', ['write ?']],
  ['dd if=a of=b', ['read /p/a', 'write /p/b']],
  ['find api -name "*.sql" -delete', ['read /p/api', 'delete -r /p/api/**/*.sql', 'delete -r /p/api/db/schema.sql']],
  ['find api ! -name "*.sql" -delete', ['read /p/api', 'delete -r /p/api']],
  ['curl -F f=@a -o b HTTPS://u:p@Example.COM.:8/x', ['read /p/a', 'write /p/b', 'fetch example.com']],
  ['curl "http://localhost\\@example.com"', ['fetch ?']],
  ['curl file:///p/caf%C3%A9%20a', ['read /p/café a']],
  ['curl localhost@example.com', ['fetch example.com']],
  ['curl "http://localhost:3000$x"', ['fetch ?']],
  ['curl "http://localhost:$PORT/a"', ['fetch localhost']],
  ['curl file:///p/%2Eenv', ['read /p/.env']],
  ['docker compose config', ['read /p/.env']],
  ['docker compose config -q', []],
  ['git -C /o commit', ['write /o']],
  ['git -C api commit', []],
  ['ssh h rm x', ['delete ?/x!']],
])('what is touched: %s', (command, expected) => expect(touches(command)).toEqual(expected));

describe("a team's own programs", () => {
  const programs = programsSchema.parse({
    'ship shipit': {
      global: { text: ['--env'] },
      commands: {
        pack: { options: { write: ['-o --out'] }, operands: 'read' },
        with: { wrapper: true, operands: 'command' },
      },
    },
  });

  test('have effects like the shipped ones', () => {
    expect(touches('shipit --env a pack b --out=c', {}, programs)).toEqual(['write /p/c', 'read /p/b']);
    expect(runs('ship with git push', {}, programs)).toEqual(['(ship with git push)', 'git push']);
  });

  test.each([
    [{ rm: {} }, 'afk already describes `rm`'],
    [{ a: { operands: 'reed' } }, 'Invalid'],
    [{ a: { options: { read: ['-i, --in'] } } }, 'expected option names'],
  ])('%j is refused', (table, message) => {
    expect(programsSchema.safeParse(table).error.issues[0].message).toContain(message);
  });
});
