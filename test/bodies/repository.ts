import { rmSync } from 'node:fs';
import { afterAll } from 'vitest';
import { decide, loadPolicy } from '../../src/index.ts';
import { Sandbox } from '../support/sandbox.ts';

/** A repository that many calls are judged in. `edited` files are written after the commit. */
export function repository(committed = {}, edited = {}, rules = '') {
  const box = new Sandbox();
  afterAll(() => rmSync(box.folder, { recursive: true, force: true, maxRetries: 5 }));
  const put = (files) => {
    for (const [name, text] of Object.entries(files)) box.write(name, text);
  };
  put({ ...committed, 'afk.policy.yaml': `version: 1\nextends: [afk:recommended]\n${rules}` });
  box.git('add', '--all', '--force');
  box.git('commit', '--quiet', '--message=Start');
  put(edited);
  const policy = loadPolicy({ file: box.path('afk.policy.yaml'), dir: box.project, home: box.home });
  const judge = (call, context = {}) =>
    decide(policy, typeof call === 'string' ? { tool: 'Bash', input: { command: call } } : call, context);
  /** The verdict if it is `allow` or `pass`, and else the rules that stop the call. */
  const outcome = (call, context = {}) => {
    const { verdict, rules } = judge(call, context);
    return verdict === 'allow' || verdict === 'pass' ? [verdict] : rules.length > 0 ? rules : ['unmatched'];
  };
  return { box, put, policy, judge, outcome };
}

export const scripts = (scripts, others = {}) => JSON.stringify({ name: 'app', ...others, scripts });

export const NO_FORCE = 'rules:\n  - { id: no-force, action: deny, command: git push --force * }\n';
