import { expect, it } from 'vitest';
import { callOf } from '../../src/agents/claude/tools.ts';
import { scrub, scrubText } from '../../src/secrets/scrub.ts';
import { verdictFields } from '../../src/state/audit/call-line.ts';

const logged = (call) =>
  verdictFields(callOf(call), { verdict: 'pass', reason: '', findings: [], rules: [], notify: false });

it('hides a value that only its key marks as secret', () => {
  const input = { db: { password: 'two words', host: 'prod' }, api_key: 12345, max_tokens: 10 };
  expect(scrub(input, 1000)).toEqual({
    value: { db: { password: '[redacted]', host: 'prod' }, api_key: '[redacted]', max_tokens: 10 },
    cut: false,
  });
});

it('shows no part of a secret that the cut falls in', () => {
  expect(scrubText(`echo ghp_${'a'.repeat(36)}`, 20)).not.toContain('ghp_');
});

it("leaves out a file's content, which does not count as a cut", () => {
  const input = { file_path: '/shop/.env', content: 'DSN=whatever' };
  expect(logged({ tool: 'Write', input })).toMatchObject({ cut: undefined });
  expect(logged({ tool: 'Write', input }).input).toEqual({ file_path: '/shop/.env' });
});

it.each([
  ['long', { command: 'x'.repeat(1_000_000) }],
  ['wide', { rows: Array.from({ length: 100_000 }, (_, id) => ({ id })) }],
  ['deep', JSON.parse(`${'{"a":'.repeat(1000)}1${'}'.repeat(1000)}`)],
])('bounds a %s input, and says so', (_, input) => {
  const { input: value, cut } = logged({ tool: 'mcp__db__load', input });
  expect([JSON.stringify(value).length < 80_000, cut]).toEqual([true, true]);
});
