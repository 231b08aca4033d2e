import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { expect } from 'vitest';
import { callOf } from '../../src/agents/claude/tools.ts';
import { decide } from '../../src/decide/decide.ts';
import { loadPolicy } from '../../src/index.ts';
import { Sandbox } from './sandbox.ts';

/** A call, and the repository that it is made in. `/home/dev` stands for HOME, and `/home/dev/project` for the root. */
export interface Case {
  kind?: string;
  /** Files by path; `../` is HOME. A path that is in both has uncommitted edits. */
  committed?: Record<string, string>;
  untracked?: Record<string, string>;
  /** Checked out after the commit, which is on `main`. */
  branch?: string;
  /** YAML that is added to `afk:recommended`. */
  policy?: string;
  env?: { SHELL?: string };
  call: { command: string } | { tool_name: string; tool_input: object };
  /** `stop` is a question or a deny. */
  expect: 'allow' | 'ask' | 'deny' | 'stop';
  /** A rule that must be among those that decide. */
  rule?: string;
}

const VERDICTS = { allow: ['allow'], ask: ['ask-remote'], deny: ['deny'], stop: ['ask-remote', 'deny'] };

export function casesIn(file: string): Case[] {
  const lines = readFileSync(file, 'utf8').split('\n').filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}

/** Judges a case in this process, in a repository of its own. `prepare` may add what files cannot state. */
export function checkCase(original: Case, prepare?: (box: Sandbox) => void): void {
  const box = new Sandbox();
  const escaped = (path: string) => JSON.stringify(path).slice(1, -1);
  const given: Case = JSON.parse(
    JSON.stringify(original).replace(/\/home\/dev(\/project)?/g, (_, root) => escaped(root ? box.project : box.home)),
  );
  const put = (files: Record<string, string> = {}) => {
    for (const [name, text] of Object.entries(files))
      chmodSync(box.write(name, text), text.startsWith('#!') ? 0o755 : 0o644);
  };
  try {
    put({ ...given.committed, 'afk.policy.yaml': `version: 1\nextends: [afk:recommended]\n${given.policy ?? ''}` });
    box.git('add', '--all', '--force');
    box.git('commit', '--quiet', '--message=Start');
    if (given.branch) box.git('checkout', '--quiet', '-b', given.branch);
    put(given.untracked);
    prepare?.(box);
    const { call } = given;
    const named =
      'command' in call ? { tool: 'Bash', input: call } : { tool: call.tool_name, input: { ...call.tool_input } };
    const policy = loadPolicy({ file: box.path('afk.policy.yaml'), dir: box.project, home: box.home });
    const { verdict, rules, reason } = decide(
      policy,
      callOf(named, given.env?.SHELL?.endsWith('zsh') ? 'zsh' : 'bash'),
    );
    // Reads need no allow: the agent does not ask about them.
    const goesAhead = verdict === 'pass' && /^(?:Read|Grep|Glob)$/.test(named.tool);
    expect(VERDICTS[given.expect], reason).toContain(goesAhead ? 'allow' : verdict);
    if (given.rule) expect(rules, reason).toContain(given.rule);
  } finally {
    rmSync(box.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
