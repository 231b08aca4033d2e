import { describe, expect, test } from 'vitest';
import { NO_FORCE, repository, scripts } from './repository.ts';

const table = ({ outcome, judge }, rows) =>
  test.each(rows)('%s: %s', (command, expected) => expect(outcome(command), judge(command).reason).toContain(expected));

describe('a command that runs in the packages of a workspace', () => {
  const files = {
    'package.json': scripts({ lint: 'eslint .', each: 'pnpm -r exec npm run lint' }, { workspaces: ['packages/*'] }),
    'packages/api/package.json': scripts({ lint: 'git push --force' }, { name: 'api' }),
    'packages/web/package.json': scripts({ lint: 'eslint .' }, { name: 'web' }),
  };
  const keep = '  - { id: keep, action: deny, delete: [packages/api/a.db, ./root.db] }\n';
  table(repository(files, {}, NO_FORCE + keep), [
    ...[
      ...['pnpm -r exec', 'pnpm recursive exec', 'pnpm --filter api exec', 'pnpm -r -c exec', 'lerna exec --'],
      ...['npm exec -w api --', 'npm x --workspaces --', 'npx -w api', 'npx --workspaces'],
      ...['yarn workspace api exec', 'yarn workspaces foreach -A exec'],
    ].map((start) => [`${start} rm a.db`, 'keep']),
    ['npm exec -ws -c "rm a.db"', 'keep'],
    ['yarn workspaces foreach -A exec rm root.db', 'keep'],
    ['pnpm --filter unknown exec rm root.db', 'keep'],
    ['pnpm -r exec npm run lint', 'no-force'],
    ['npm run each', 'no-force'],
    ['pnpm --filter web exec npm run lint', 'allow'],
    ['lerna exec --scope web -- rm a.db', 'allow'],
    ['pnpm exec rm a.db', 'allow'],
    ['npx rm -w api a.db', 'allow'],
    ['pnpm -r exec tsc', 'allow'],
    ['pnpm -r exec rm -rf dist', 'allow'],
  ]);
});

describe('Wireit', () => {
  const wireit = {
    build: { command: 'strange-tool', dependencies: ['lint', 'build'] },
    test: { command: 'vitest run', dependencies: ['build', { script: 'inner', cascade: false }] },
    inner: { dependencies: ['./packages/api:check:all'] },
    format: { dependencies: ['done'] },
    git: { command: 'git' },
    dev: { command: 'git push $HOW', env: { HOW: '--force' } },
    start: { command: 'git push $HOW', env: { HOW: { external: true, default: '--force' } } },
    docs: { command: 'typedoc' },
  };
  const own = Object.fromEntries(Object.keys(wireit).flatMap((name) => (name === 'inner' ? [] : [[name, 'wireit']])));
  const manifest = (others) =>
    scripts({ ...own, lint: 'eslint .', done: 'git push --force' }, { wireit: { ...wireit, ...others } });
  const api = scripts(
    { 'check:all': 'yarn run -TB wireit' },
    { wireit: { 'check:all': { command: 'terraform apply' } } },
  );
  const repo = repository(
    { 'package.json': manifest({}), 'packages/api/package.json': api },
    { 'package.json': manifest({ docs: { command: 'other-tool' } }) },
    NO_FORCE,
  );
  table(repo, [
    ['npm run build', 'allow'],
    ['npm test', 'terraform.apply'],
    ['npm run format', 'no-force'],
    ['npm run git -- status', 'allow'],
    ['npm run git -- push --force', 'no-force'],
    ['npm run dev', 'no-force'],
    ['npm start', 'no-force'],
    ['npm run docs', 'unmatched'],
  ]);
});

describe('Composer as an archive', () => {
  const files = {
    'composer.json': JSON.stringify({ scripts: { test: 'git push --force', lint: 'phpcs' } }),
    'composer.phar': '#!/usr/bin/env php\n<?php',
  };
  table(repository(files, {}, NO_FORCE), [
    ['php composer.phar test', 'no-force'],
    ['php -d memory_limit=-1 composer.phar run-script test', 'no-force'],
    ['./composer.phar test', 'no-force'],
    ['composer.phar test', 'no-force'],
    ['php composer.phar require a/b', 'packages.add'],
    ['php composer.phar lint', 'allow'],
  ]);
});
