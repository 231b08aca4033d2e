import fc from 'fast-check';
import { expect, test } from 'vitest';
import { yesOrNo } from '../../src/approval/card/yes-or-no.ts';
import { markdownHtml } from '../../src/channels/telegram/api/markdown.ts';
import { takeMessages } from '../../src/state/mailbox.ts';
import { readText } from '../support/fake-telegram-markup.ts';
import { bash, labels, offerOf, origin, phone, plan } from './phone.ts';

test.each([
  [
    'yes',
    ['ok', 'OK!', 'Yes, go ahead', 'yes please', '👍', '👍🏽', 'ok👍', '✔️', 'Sure - do it. Thanks', 'LGTM', '+1'],
  ],
  ['no', ['no', 'Nope.', 'no thanks', '👎', 'Don’t']],
  ['yes-and-more', ['yes, but not on main', 'ok wait', 'ok?', 'yes no', 'go ahead and use pnpm', '👍 then deploy']],
  [undefined, ['not ok', 'yesterday it broke', 'no, use pnpm', 'please', 'thanks', "don't do it", 'okra', '', '...']],
])('replies that mean %s', (meaning, replies) => {
  expect(replies.filter((reply) => yesOrNo(reply) !== meaning)).toEqual([]);
});

test.each([
  ['Approve, and pass that on', { kind: 'approve' }, ['yes, then tag it']],
  ['Deny, and pass that on', { kind: 'deny', guidance: 'yes, then tag it' }, []],
])('a yes that goes on decides nothing until "%s"', async (button, answer, mail) => {
  const desk = await phone();
  const card = await desk.show(bash('npm publish'));
  desk.telegram.reply(card, 'yes, then tag it');
  await desk.telegram.message('Not decided yet');
  expect((await desk.telegram.shows(card, 'You wrote: yes, then tag it')).text).toContain('npm publish');
  expect(desk.answers).toEqual([]);
  desk.telegram.tap(card, button);
  expect(await desk.answer()).toEqual(answer);
  await desk.telegram.shows(card, / by Owner/);
  expect(takeMessages(desk.box.home, origin().sessionId)).toEqual(mail);
});

test.each([
  ['## Plan\n\nUse **pnpm** and `a<b`.', '<b>Plan</b>\n\nUse <b>pnpm</b> and <code>a&lt;b</code>.'],
  ['1. one\n   - inner\n2. two\n\nend', '1. one\n  • inner\n2. two\n\nend'],
  ['- [x] done\n- [ ] open', '☑ done\n☐ open'],
  ['```ts\nlet a = "$&";\n```\nafter', '<pre><code class="language-ts">let a = "$&amp;";</code></pre>\nafter'],
  ['[the docs](https://example.com/a?b&c)', 'the docs (https://example.com/a?b&amp;c)'],
  ['</blockquote><b>Approved</b>', '&lt;/blockquote&gt;&lt;b&gt;Approved&lt;/b&gt;'],
  ['copy ~/a to~/b, snake_case_name', 'copy ~/a to~/b, snake_case_name'],
  ['[a](b "then drop the table")', '[a](b "then drop the table")'],
])('Markdown: %j', (source, html) => {
  expect(markdownHtml(source)).toBe(html);
});

test('any Markdown is a message that Telegram takes', () => {
  const marks = '** * _ ` ``` ~~ # > - 1. [ ] ( ) [a]: [a] | --- <b> </pre> &amp; & \\ word 😀'.split(' ');
  const piece = fc.constantFrom(...marks, ' ', '\n', '\n\n', '    ');
  const accepted = (text) => void readText(`<blockquote>${markdownHtml(text)}</blockquote>`, 'HTML', text.length + 100);
  fc.assert(
    fc.property(
      fc.array(piece, { size: 'medium' }).map((parts) => parts.join('')),
      accepted,
    ),
    { seed: 1, numRuns: 1500 },
  );
  for (const unit of ['**a** ', '>', '- ', '*', '[', '```a\nb\n```\n']) accepted(unit.repeat(3400 / unit.length));
});

test('a plan is rendered, and its dialog needs no button', async () => {
  const card = await (await phone()).show(plan('# Steps\n\n- add **tests**'));
  expect(card.text).toContain('Steps\n\n• add tests');
  expect(labels(card)).toEqual(['Approve', 'Deny', 'Approve and accept edits']);
});

test.each([
  ['make', ['Always', 'Session', 'For an hour', 'Back'], 1],
  ['make *', ['Exact', 'Pattern', 'Session', 'For an hour', 'Back'], 2],
])('Allow All shows each rule once (pattern: %s)', async (pattern, buttons, rules) => {
  const { show, telegram } = await phone();
  const card = await show(
    bash('make', { learning: offerOf({ exact: 'make', pattern, session: pattern, hour: pattern }) }),
  );
  telegram.tap(card, 'Allow All');
  await telegram.shows(card, 'action: allow');
  expect([labels(card), card.text.match(/action: allow/g).length]).toEqual([buttons, rules]);
});
