import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parsePresets } from '../../scripts/build-presets.ts';
import { nameOfTest, runTestSuite, runTests } from '../../src/policy/run-tests.ts';
import { policyJsonSchema } from '../../src/policy/syntax/schema.ts';
import { policyOf } from '../support/judging.ts';
import { sandbox } from '../support/test-sandbox.ts';

const failures = (results) =>
  results.flatMap(({ test, failure, decision }) =>
    failure ? `${nameOfTest(test)}: ${failure}: ${decision.reason}` : [],
  );

test.each(parsePresets().filter(({ tests }) => tests.length > 0))('$file passes its own tests', (preset) => {
  expect(failures(runTests(policyOf(preset.preset ? `extends: ${preset.file}` : ''), preset))).toEqual([]);
});

const examples = readdirSync('examples', { recursive: true }).filter((file) => file.endsWith('afk.policy.yaml'));

test.each(examples)('examples/%s passes its tests, and they decide every rule', (example) => {
  const box = sandbox({ 'afk.policy.yaml': readFileSync(`examples/${example}`, 'utf8') });
  const project = { home: box.home, startDir: box.project, root: box.project, mainRoot: box.project };
  const { results, diagnostics, uncovered } = runTestSuite([box.path('afk.policy.yaml')], project);
  expect({ failed: failures(results), diagnostics, uncovered }).toEqual({ failed: [], diagnostics: [], uncovered: [] });
});

test('schemas/ is current (run `npm run generate`)', () => {
  expect(JSON.parse(readFileSync('schemas/afk.policy.schema.json', 'utf8'))).toEqual(policyJsonSchema());
});

test('every key of the schema has a description', () => {
  const undescribed = [];
  JSON.stringify(policyJsonSchema(), (key, value) => {
    if (key === 'properties') undescribed.push(...Object.keys(value).filter((name) => !value[name].description));
    return value;
  });
  expect(undescribed).toEqual([]);
});
