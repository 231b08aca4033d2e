import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cardOf } from '../../src/approval/card/card.ts';
import type { Outcome, Request } from '../../src/approval/request.ts';
import { piecesOf } from '../../src/channels/telegram/api/outbox.ts';
import { attachmentOf, cardContent } from '../../src/channels/telegram/markup.ts';
import { readButtons, readText } from '../support/fake-telegram-markup.ts';
import { bash, call, followUp, labels, origin, plan, questions } from './phone.ts';

const ann = { via: 'telegram', id: 1, name: 'Ann' } as const;

/** The card as Telegram would show it; throws where Telegram would refuse it. */
function render(request: Request, { choosingRule = false, ...ending } = {}) {
  const state =
    'outcome' in ending ? { kind: 'ended', at: 0, ...ending } : { ...request.state, progress: { choosingRule } };
  const card = cardOf({ ...request, state } as Request);
  const [{ html, buttons }, attachment] = [cardContent(card), attachmentOf(card)];
  return {
    text: readText(html, 'HTML', 4096),
    buttons: readButtons({ inline_keyboard: buttons as never }),
    attachment: attachment && { name: attachment.name, text: attachment.paragraphs.join('\n\n') },
  };
}

test('the manual shows a card as it is rendered', () => {
  const createdAt = new Date(2027, 0, 4, 14, 2).getTime();
  const rule = { id: 'releases', file: '/home/ann/shop/afk.policy.yaml', line: 12 };
  const card = render(
    bash('cd web && npm run build && npm publish', {
      id: 'k3f9',
      createdAt,
      deadline: createdAt + 900_000,
      origin: { ...origin(), task: 'Release the new checkout form' },
      asks: [{ part: 'npm publish', reason: 'Releases need a second look.', rule }],
      learning: { refused: 'the rule `releases` asks every time' },
    }),
  );
  const shown = `${card.text}\n\n${labels(card)
    .map((label) => `[ ${label} ]`)
    .join(' ')}`;
  expect(readFileSync('docs/phone.md', 'utf8')).toContain(
    process.platform === 'win32' ? shown.replaceAll('\\', '/') : shown,
  );
});

test.each([
  [
    'an edit as a diff',
    call('Edit', { file_path: '/a.js', old_string: 'a\nb\nc', new_string: 'a\nB\nc' }),
    '/a.js\n a\n-b\n+B\n c',
  ],
  [
    'an edit of every occurrence',
    call('Edit', { file_path: '/a', old_string: 'a', new_string: 'b', replace_all: true }),
    '@@ everywhere',
  ],
  [
    'several edits',
    call('MultiEdit', { file_path: '/a', edits: [{ old_string: 'a', new_string: 'b' }] }),
    '/a\n-a\n+b',
  ],
  ['a notebook cell', call('NotebookEdit', { notebook_path: '/a.ipynb', new_source: 'x = 1' }), '/a.ipynb\n+x = 1'],
  ['a written file', call('Write', { file_path: '/a', content: 'one\ntwo\n' }), '+one\n+two'],
  ['the full URL', call('WebFetch', { url: 'https://example.com/a?b=1&c=2' }), 'https://example.com/a?b=1&c=2'],
  ['MCP arguments', call('mcp__db__run', { env: 'prod', sql: 'x\nenv: dev' }), 'env: "prod"\nsql: "x\\nenv: dev"'],
  [
    'a call that leaves the sandbox',
    call('Bash', { command: 'ls', dangerouslyDisableSandbox: true }),
    'dangerouslyDisableSandbox: true',
  ],
  ['input of the wrong shape', call('Edit', { file_path: 5 }), 'file_path: 5'],
  ['markup as text', bash('ls test_* <b>&amp;</b>'), 'ls test_* <b>&amp;</b>'],
  ['control and direction characters', bash('ls\r\u202erm\u001b'), 'ls\\r\\u{202e}rm\\u{1b}'],
  ['a substitution inside a secret', bash('TOKEN="abc$(./evil)" make'), 'TOKEN="[redacted]$(./evil)" make'],
  ['another folder', bash('ls', { origin: { ...origin(), cwd: '/home/ann/shop/api' } }), 'in api'],
  ['a subagent', bash('ls', { origin: { ...origin(), subagent: 'Explore' } }), 'Subagent Explore wants'],
  ['an allow at timeout', bash('ls', { onTimeout: 'allow' }), /Allowed at .*\(in 1h\) if nobody answers/],
  ['who can approve', bash('ls', { approvers: [5, 6] }), 'Only these users can approve: 5, 6'],
])('a card shows %s', (_, request, wanted) => {
  expect(render(request).text).toMatch(wanted);
});

test.each([
  [{}, ['Approve', 'Deny', 'Allow All']],
  [{ terminal: 'later' }, ['Approve', 'Deny', 'Allow All', 'Ask Claude UI']],
  [{ terminal: 'none' }, ['Approve', 'Deny', 'Allow All']],
  [{ learning: { refused: 'it is opaque' } }, ['Approve', 'Deny']],
])('buttons %#', (fields, wanted) => {
  const card = render(bash('ls', fields));
  expect(labels(card)).toEqual(wanted);
  expect(card.text.includes('No Allow All: ')).toBe(!wanted.includes('Allow All'));
});

test('the part that asked is visible in the middle of a long script', () => {
  const command = `${'echo a && '.repeat(300)}npm publish${' && echo b'.repeat(300)}`;
  const { text, attachment } = render(bash(command, { asks: [{ part: 'npm publish', reason: 'It publishes.' }] }));
  expect(text).toContain('npm publish\nIt publishes.');
  expect(text).toContain('Cut to fit');
  expect(attachment?.text).toContain(command);
});

test('a part that a rule asked about comes before a crowd of unmatched ones', () => {
  const unmatched = [...Array(20).keys(), 'last'].map((name) => ({ part: `./${name}`, reason: 'no rule matches' }));
  const asks = [...unmatched, { part: './last', reason: 'It deploys.', rule: { id: 'deploy', file: 'afk:tasks' } }];
  const { text, attachment } = render(bash('script', { asks }));
  expect(text).toMatch(/Why it asks\n.\/last\nIt deploys.*And 9 more parts/s);
  expect(attachment?.text).toContain('./19');
});

test('a long argument does not crowd out a short one', () => {
  expect(render(call('mcp__db__run', { sql: 'x'.repeat(9000), env: 'prod' })).text).toContain('env: "prod"');
});

test('a secret is in neither the card nor the attachment', () => {
  const secret = `ghp_${'a1'.repeat(18)}`;
  const text = `${secret} ${'x'.repeat(5000)}\n${secret}`;
  const fields = { origin: { ...origin(), task: text } };
  const edit = call('Edit', { file_path: '/a', old_string: text, new_string: '' });
  for (const request of [bash(text, fields), edit, call('mcp__a__b', { text }), plan(text), followUp(text)]) {
    const card = render(request);
    expect(card.text + card.attachment?.text).not.toContain('a1a1');
  }
});

test.each<[Outcome, string]>([
  [{ kind: 'answered', answer: { kind: 'approve' }, by: ann }, 'Approved by Ann'],
  [{ kind: 'answered', answer: { kind: 'deny', guidance: 'use <pnpm>' }, by: ann }, 'Denied by Ann: use <pnpm>'],
  [{ kind: 'answered', answer: { kind: 'approve' }, by: { via: 'cli', name: 'ann' } }, 'by ann on the command line'],
  [{ kind: 'timed-out', action: 'deny', note: 'an answer may be lost' }, 'Timed out: denied (an answer may be lost)'],
  [{ kind: 'keyboard', ran: true }, 'Answered at the keyboard: it ran'],
  [{ kind: 'withdrawn', why: 'session-ended' }, 'the session ended'],
  [{ kind: 'released', rule: 'learned-1' }, 'Allowed by a rule just learned: learned-1'],
])('a finished card says how it ended %#', (outcome, wanted) => {
  const card = render(bash('ls'), { outcome });
  expect(card.text).toContain(wanted);
  expect(card.buttons).toEqual([]);
});

test('whatever the texts, Telegram accepts the card', () => {
  const unit = fc.constantFrom('&', '<b>', '`a` ', '😀', '\ud83d', '\u202e', '\n', 'x', '"', '語');
  const text = fc.tuple(unit, fc.constantFrom(1, 30, 240, 999, 5000)).map(([piece, count]) => piece.repeat(count));
  const count = fc.integer({ min: 1, max: 30 });
  const property = fc.property(text, text, text, count, (a, b, c, length) => {
    const many = <Item>(make: (index: number) => Item) => Array.from({ length }, (_, index) => make(index));
    const fields = {
      origin: { ...origin(), sessionId: a, root: `/${b}`, cwd: `/${c}`, branch: a, task: b, subagent: c },
      asks: many((index) => ({ part: index + a, reason: b, rule: { id: c, file: a, line: 1 } })),
      approvers: many((index) => 1e12 + index),
    };
    const options = many(() => ({ label: a, description: b }));
    const requests = [
      bash(a, { ...fields, learning: { refused: c } }),
      bash(b, {
        ...fields,
        learning: { rules: { exact: a.slice(0, 1000), pattern: b.slice(0, 1000) }, covers: { exact: c, pattern: a } },
      }),
      call(c, Object.fromEntries(many((index) => [index + a, b])), fields),
      call('Edit', { file_path: a, old_string: b, new_string: c }, fields),
      { ...questions(...many(() => ({ question: c, header: a, options }))), origin: fields.origin },
      { ...plan(a), origin: fields.origin },
    ] as Request[];
    const by = { ...ann, name: a };
    const views = [
      {},
      { choosingRule: true },
      { outcome: { kind: 'answered', answer: { kind: 'allow-all' }, by, learned: b }, undoneBy: c },
      { outcome: { kind: 'answered', answer: { kind: 'deny', guidance: b }, by } },
      {
        outcome: { kind: 'answered', answer: { kind: 'choices', chosen: many(() => ({ picked: [0], text: b })) }, by },
      },
    ];
    for (const request of requests) for (const view of views) expect(render(request, view).text).not.toBe('');
  });
  fc.assert(property, { seed: 7, numRuns: 25 });
});

test('a long text is sent in pieces that split no character', () => {
  expect([...piecesOf('ab🙂c🙂🙂d', 3)]).toEqual(['ab', '🙂c', '🙂', '🙂d']);
});
