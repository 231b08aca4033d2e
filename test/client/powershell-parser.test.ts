import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { namesOf, SIGNATURES } from '../../src/effects/powershell/cmdlets/catalogue.ts';
import { parametersIn } from '../../src/effects/powershell/cmdlets/cmdlet-call.ts';
import { mistakeIn } from '../../src/effects/powershell/refused.ts';
import { parsePowerShell } from '../../src/effects/powershell/syntax/parse.ts';
import { mutated, POSITIONS, RISKY, ROUTINE } from '../powershell/commands.ts';
import { Sandbox } from '../support/sandbox.ts';
import { installPwsh } from './install-pwsh.ts';

const WRITTEN = [...ROUTINE, ...RISKY, ...POSITIONS];
const TEXTS = [...WRITTEN, ...fc.sample(mutated(WRITTEN), { seed: 20260114, numRuns: 10_000 })];
const CMDLETS = Object.keys(SIGNATURES).filter((name) => name !== 'mkdir');

let real: { found: { isValid: boolean; commands: string[] }[]; aliases: object; parameters: object };

beforeAll(async () => {
  const { pwsh, env } = installPwsh();
  const box = new Sandbox({ 'given.json': { texts: TEXTS, cmdlets: CMDLETS } });
  const args = ['-NoProfile', '-File', join(import.meta.dirname, 'commands-in.ps1'), box.path('given.json')];
  real = JSON.parse(execFileSync(pwsh, args, { env: { ...box.env, ...env }, encoding: 'utf8', maxBuffer: 1e8 }));
  await box.remove();
});

/** The names of the commands in afk's tree. Undefined if afk calls a part of the text unreadable. */
function commandsIn(text: string): string[] | undefined {
  const names = [];
  let isRead = true;
  JSON.stringify(parsePowerShell(text), (_, node) => {
    if (node?.kind === 'command') names.push(node.name.kind === 'text' ? node.name.text : '');
    isRead &&= node?.kind !== 'unreadable';
    return node;
  });
  return isRead ? names.sort() : undefined;
}

test('afk reads every written command that PowerShell accepts, but for classes', () => {
  const unread = WRITTEN.filter((text, index) => real.found[index].isValid && !commandsIn(text));
  expect(unread).toEqual(['class A { A() { git push } }']);
});

test('where both read a text, they find the same commands', () => {
  const compared = TEXTS.flatMap((text, index) => {
    const [ours, { isValid, commands }] = [commandsIn(text), real.found[index]];
    return isValid && ours ? { text, ours, theirs: commands.toSorted() } : [];
  });
  expect(compared.length).toBeGreaterThan(TEXTS.length / 3);
  const differing = compared.filter(({ ours, theirs }) => JSON.stringify(ours) !== JSON.stringify(theirs));
  expect(differing.map((each) => JSON.stringify(each))).toEqual([]);
});

test('PowerShell refuses every text that afk takes for a mistake', () => {
  const refused = TEXTS.flatMap((text, index) =>
    mistakeIn(parsePowerShell(text)) ? { text, ...real.found[index] } : [],
  );
  expect(refused.length).toBeGreaterThan(20);
  expect(refused.filter(({ isValid }) => isValid)).toEqual([]);
});

test('an alias that afk knows means the same to PowerShell', () => {
  const known = Object.entries(real.aliases).filter(([alias]) => namesOf(alias));
  expect(known.length).toBeGreaterThan(80);
  expect(known.map(([alias]) => [alias, namesOf(alias)[0]])).toEqual(known);
});

test.each(CMDLETS)('%s has the parameters that afk knows', (cmdlet) => {
  const { positional, named } = SIGNATURES[cmdlet];
  // Streams exist only on Windows.
  for (const ours of parametersIn(`${positional} ${named}`).filter(({ name }) => name !== 'Stream')) {
    const { name, aliases, isSwitch } = real.parameters[cmdlet].find((each) => each.name === ours.name) ?? {};
    const spellings = [name, ...(aliases ?? [])].map((each) => each?.toLowerCase());
    expect({ spellings: spellings.sort(), isSwitch }).toEqual({
      spellings: ours.spellings.sort(),
      isSwitch: ours.isSwitch,
    });
  }
});
