import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SharedMap } from '../../src/effects/bash/shared-map.ts';
import { judged, rules } from '../support/judging.ts';

const POLICY = `extends: afk:recommended\n${rules('id: own, action: deny, read: keep/**')}`;
const chain = (count: number, link: (n: number) => string): string =>
  Array.from({ length: count }, (_, n) => link(n)).join(' && ');

test('every version of a shared map stays equal to a plain copy', () => {
  const entry = fc.tuple(fc.nat(150).map(String), fc.nat(2));
  fc.assert(
    fc.property(fc.array(entry, { minLength: 200, maxLength: 300 }), (entries) => {
      const versions = [{ shared: new SharedMap(), plain: new Map() }];
      for (const [key, value] of entries) {
        const { shared, plain } = versions.at(-1);
        const next = shared.with([[key, value]]);
        expect(next.equals(shared, Object.is)).toBe(plain.get(key) === value);
        versions.push({ shared: next, plain: new Map(plain).set(key, value) });
      }
      for (const { shared, plain } of versions) expect([...shared.toMap()].join()).toBe([...plain].join());
    }),
    { seed: 18, numRuns: 10 },
  );
});

test.each([
  [`d=keep && ${chain(3000, (n) => `v${n}=${n}`)} && cat $d/$v7`, 'deny', ['own']],
  [`d=keep && ${chain(3000, (n) => `v${n}=${n}`)} && d=src && cat $d/$v7`, 'allow', ['core.files', 'files.read']],
  [`${chain(1000, (n) => `V${n}=${n}`)} && cat a`, 'allow', ['core.files', 'files.read']],
  [`${chain(1001, (n) => `V${n}=${n}`)} && cat a`, 'ask-remote', ['afk.opaque']],
  [`${chain(1001, (n) => `V${n}=${n}`)} && cat keep/a`, 'deny', ['own']],
])('a line with thousands of variables, case %#', (command, verdict, deciding) => {
  expect(judged(POLICY, command)).toMatchObject({ verdict, rules: deciding });
});

test.each([
  ['&&', (n) => `v${n}=keep && echo a`],
  ['||', (n) => `v${n}=$(echo keep) || echo a`],
])('after a long chain of %s, a variable that it may not have reached is unknown', (_, link) => {
  const line = `d=keep; v2400=src; ${chain(2500, link)}; `;
  expect(judged(POLICY, `${line}cat $d/x`).rules).toEqual(['own']);
  expect(judged(POLICY, `${line}rm $v2400/x`).verdict).not.toBe('allow');
});

test.each([
  ['d=keep; a=1 && d=src; cat $d/x', 'allow'],
  ['d=keep; a=$(false) && d=src; cat $d/x', 'deny'],
  ['d=keep; a=1 <x && d=src; cat $d/x', 'deny'],
  ['a=1 || cat keep/x', 'deny'],
])('only a plain assignment cannot fail: %s', (command, verdict) => {
  expect(judged(POLICY, command).verdict).toBe(verdict);
});
