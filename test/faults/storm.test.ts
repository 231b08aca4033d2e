import fc from 'fast-check';
import { expect, it } from 'vitest';
import { gatewayWithPhone } from '../support/gateway.ts';
import { until } from '../support/sandbox.ts';
import { audit, bash, HEADLESS, Session } from '../support/session.ts';
import { expectInvariants, expectNoLeak, killDaemon, SECRET } from './invariants.ts';

// For a longer run: AFK_STORMS=50 npx vitest run test/faults/storm.test.ts
const SEEDS = Array.from({ length: Number(process.env.AFK_STORMS ?? 2) }, (_, index) => index + 1);

const step = fc.record({
  approve: fc.boolean(),
  order: fc.nat(),
  before: fc.constantFrom('nothing', 'kill', 'replay', 'reset', 'server-error', 'lose-response'),
  after: fc.constantFrom('nothing', 'nothing', 'kill', 'opposite-tap'),
});

it.for(SEEDS)('gives each request its own answer through a storm of faults (seed %i)', async (seed) => {
  const { box, phone } = await gatewayWithPhone('on', { debug: true });
  const requests = fc.sample(step, { seed, numRuns: 5 }).map((plan, index) => {
    const word = `package-${index}`;
    return { ...plan, word, reply: new Session(box, HEADLESS).gate(bash(`npm publish ${word} --token ${SECRET}`)) };
  });
  const verdicts: Record<string, string> = {};
  for (const { word, approve, before, after, reply } of requests.toSorted((a, b) => a.order - b.order)) {
    const card = { ...(await phone.card(word)) };
    if (before === 'kill') await killDaemon(box);
    if (before === 'replay') phone.replay();
    if (before === 'reset' || before === 'lose-response') phone.fail('getUpdates', before);
    if (before === 'server-error') phone.fail('*', { code: 500 });
    phone.tap(card, approve ? 'Approve' : 'Deny');
    if (after === 'opposite-tap') phone.tap(card, approve ? 'Deny' : 'Approve');
    if (after === 'kill') await killDaemon(box);
    const { verdict, reason } = await reply;
    verdicts[word] = verdict;
    expect(verdict, `${word}: ${reason}`).toBe(approve ? 'allow' : 'deny');
  }
  await box.afk(['daemon', 'start']);
  for (const { word, approve } of requests) {
    await until(() =>
      phone.messages.some(({ text }) => text.includes(word) && text.includes(approve ? 'Approved' : 'Denied')),
    );
  }
  await expectInvariants(box, phone, verdicts);
});

it.for(SEEDS)('loses no parked request, and grants each approved one once (seed %i)', async (seed) => {
  const { box, phone, headless } = await gatewayWithPhone('on', { timeout_seconds: 1, timeout_action: 'park' });
  const requests = fc.sample(step, { seed: -seed, numRuns: 4 }).map((plan, index) => {
    const word = `package-${index}`;
    return { ...plan, word, call: () => headless.gate(bash(`npm publish ${word} --token ${SECRET}`)) };
  });
  for (const { call, after } of requests) {
    expect((await call()).reason).toContain('parked as request');
    if (after === 'kill') await killDaemon(box);
  }
  expect((await box.afk(['pending'])).stdout.match(/npm publish package-\d --token/g)).toHaveLength(requests.length);

  for (const { word, approve, before, after } of requests.toSorted((a, b) => a.order - b.order)) {
    const card = await phone.card(word);
    const asShown = { ...card };
    if (before === 'kill') await killDaemon(box);
    if (before === 'replay') phone.replay();
    if (before === 'reset' || before === 'lose-response') phone.fail('getUpdates', before);
    if (before === 'server-error') phone.fail('*', { code: 500 });
    phone.tap(asShown, approve ? 'Approve' : 'Deny');
    phone.tap(asShown, after === 'opposite-tap' && approve ? 'Deny' : 'Approve');
    if (after === 'kill') await killDaemon(box);
    await box.afk(['daemon', 'start']);
    await phone.shows(card, approve ? 'Approved' : 'Denied');
  }

  for (const { word, approve, call } of requests) {
    const verdicts = (await Promise.all([call(), call()])).map(({ verdict }) => verdict).sort();
    expect(verdicts, word).toEqual([approve ? 'allow' : 'deny', 'deny']);
  }
  const granted = (await audit(box)).filter(({ answer }) => answer?.how === 'granted');
  expect(granted).toHaveLength(requests.filter(({ approve }) => approve).length);
  expectNoLeak(box, phone);
});
