import type { LoadedPolicy } from '../../policy/layers/assemble.ts';
import { nameOfTest, type Suite } from '../../policy/run-tests.ts';
import { plural, visible, visibleLine } from '../../text/visible.ts';
import { decisionLines } from '../decision-view.ts';
import { paint } from '../output.ts';
import { fileName } from '../policy-loading.ts';

type Report = (suite: Suite, policy: LoadedPolicy, coverage: boolean) => string[];

const text: Report = ({ results, diagnostics, rules, uncovered }, policy, coverage) => {
  const place = (file: string, line: number): string => visibleLine(`${fileName(file, policy)}:${line}`);
  const failed = results.filter(({ failure }) => failure);
  const lines = failed.flatMap(({ file, test, decision, failure = '' }) => [
    `${paint('red', 'FAIL')} ${place(file, test.line)}  ${visibleLine(nameOfTest(test), 100)}`,
    `  ${visibleLine(failure)}`,
    ...decisionLines(decision, policy).flatMap((line) => (line ? `    ${line}` : [])),
    '',
  ]);
  if (coverage) {
    lines.push(`tests decide ${rules.length - uncovered.length} of ${plural(rules.length, 'rule')}`);
    lines.push(...uncovered.map(({ id, file, line }) => `  untested: ${visibleLine(id)}  ${place(file, line)}`));
  }
  const summary = `${results.length - failed.length} passed, ${failed.length} failed`;
  if (diagnostics.length > 0) return [...lines, `${summary}, ${plural(diagnostics.length, 'error')}`];
  return [
    ...lines,
    results.length > 0 ? paint(failed.length > 0 ? 'red' : 'green', summary) : 'the policy loads, and has no tests',
  ];
};

const json: Report = ({ results, diagnostics, uncovered }, _, coverage) => {
  const tests = results.map(({ file, test, decision: { verdict, rules }, failure }) => {
    return {
      file,
      line: test.line,
      name: nameOfTest(test),
      expect: test.expect,
      verdict,
      rules,
      ok: !failure,
      failure,
    };
  });
  const failed = tests.filter(({ ok }) => !ok).length;
  const untested = coverage ? uncovered.map(({ id, file, line }) => ({ id, file, line })) : undefined;
  return [JSON.stringify({ passed: tests.length - failed, failed, tests, untested, errors: diagnostics }, null, 2)];
};

const github: Report = (suite, policy, coverage) => {
  const annotation = (level: string, file: string, line: number, message: string): string => {
    const data = visible(message).replace(/[%\r\n]/g, encodeURIComponent);
    return `::${level} file=${fileName(file, policy).replace(/[%\r\n:,]/g, encodeURIComponent)},line=${line}::${data}`;
  };
  return [
    ...suite.diagnostics.map(({ file, span, message, help }) =>
      annotation('error', file, span?.line ?? 1, help ? `${message}\nhelp: ${help}` : message),
    ),
    ...suite.results.flatMap(({ file, test, failure }) =>
      failure ? annotation('error', file, test.line, `${nameOfTest(test)}\n${failure}`) : [],
    ),
    ...(coverage ? suite.uncovered : []).map(({ id, file, line }) =>
      annotation('warning', file, line, `no test decides the rule ${id}`),
    ),
    ...text(suite, policy, false).slice(-1),
  ];
};

const junit: Report = ({ results, diagnostics }, policy) => {
  const xml = (value: string): string => visibleLine(value).replace(/[&<>"]/g, (found) => `&#${found.charCodeAt(0)};`);
  const testcase = (file: string, line: number, name: string, outcome: string): string => {
    const path = xml(fileName(file, policy));
    return `    <testcase classname="${path}" name="${xml(name)}" file="${path}" line="${line}">${outcome}</testcase>`;
  };
  const failures = results.filter(({ failure }) => failure).length;
  const counts = `tests="${results.length + diagnostics.length}" failures="${failures}" errors="${diagnostics.length}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${counts}>`,
    `  <testsuite name="afk policy" ${counts}>`,
    ...diagnostics.map(({ file, span, message }) =>
      testcase(file, span?.line ?? 1, 'the policy loads', `<error message="${xml(message)}"/>`),
    ),
    ...results.map(({ file, test, failure }) =>
      testcase(file, test.line, nameOfTest(test), failure ? `<failure message="${xml(failure)}"/>` : ''),
    ),
    '  </testsuite>',
    '</testsuites>',
  ];
};

export const REPORTS = { text, json, github, junit };
