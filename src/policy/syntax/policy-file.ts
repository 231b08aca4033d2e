import type { ProgramTable } from '../../effects/programs/program.ts';
import { matcherBudget } from './compile-matchers.ts';
import { compileRule, type Placement, type SourceRule } from './compile-rule.ts';
import { type Diagnostic, type Fault, MOST_FAULTS, type Span } from './diagnostic.ts';
import { type Defaults, policySchema, ruleSchema, type TestSpec, testSchema } from './schema.ts';
import { faultsOf } from './schema-faults.ts';
import { parseYaml } from './yaml-source.ts';

export interface PolicyTest extends TestSpec {
  line: number;
}

/** One file, without what it extends. Plain JSON. If it has diagnostics, the rest is whatever could be read. */
export interface PolicyFile extends Placement {
  extends: { name: string; span?: Span }[];
  defaults: Defaults;
  rules: SourceRule[];
  programs: ProgramTable;
  tests: PolicyTest[];
  diagnostics: Diagnostic[];
  /** It is no longer on disk, and holds until a person accepts that. */
  kept?: boolean;
}

export function emptyPolicyFile(placement: Placement, diagnostics: Diagnostic[] = []): PolicyFile {
  return { ...placement, extends: [], defaults: {}, rules: [], programs: {}, tests: [], diagnostics };
}

/** Reports every fault in one pass. Never throws on bad text. */
export function parsePolicyFile(text: string, placement: Placement): PolicyFile {
  const source = parseYaml(text, placement.file);
  const file = emptyPolicyFile(placement, source.diagnostics);
  if (source.data === undefined) return file;
  const budget = matcherBudget();
  let faults = 0;
  const report = (fault: Fault): void => {
    if (faults++ < MOST_FAULTS) file.diagnostics.push(source.locate(fault));
  };

  const whole = policySchema.safeParse(source.data);
  faultsOf(whole.error?.issues ?? [], source.data).forEach(report);
  // After a fault, each sound piece is still checked, so that one mistake does not hide the next.
  const raw: Record<string, unknown> = Object(source.data);
  const listOf = (key: string): unknown[] => (Array.isArray(raw[key]) ? raw[key] : []);
  const { shape } = policySchema;
  const rules = whole.data?.rules ?? listOf('rules').map((rule) => ruleSchema.safeParse(rule).data);
  const tests = whole.data?.tests ?? listOf('tests').map((test) => testSchema.safeParse(test).data);
  file.defaults = shape.defaults.safeParse(raw.defaults).data ?? {};
  file.programs = whole.data?.programs ?? {};
  file.extends = (shape.extends.safeParse(raw.extends).data ?? []).map((name, index) => ({
    name,
    span: source.locate({ code: 'bad-extends', message: '', path: ['extends', index] }).span,
  }));

  const firstUse = new Map<string, number>();
  for (const [index, spec] of rules.entries()) {
    const line = source.lineOf(['rules', index]);
    const reportInRule = (fault: Fault): void => report({ ...fault, path: ['rules', index, ...fault.path] });
    const id = spec?.id ?? Object(listOf('rules')[index]).id;
    if (firstUse.has(id)) {
      const help = `it is first used on line ${firstUse.get(id)}`;
      reportInRule({ code: 'duplicate-id', path: ['id'], message: `the id \`${id}\` is used twice`, help });
    } else if (id) firstUse.set(id, line);
    if (!spec) continue;
    const faultsBefore = faults;
    const rule = compileRule(spec, { ...placement, line, defaults: file.defaults, budget, report: reportInRule });
    if (faults === faultsBefore) file.rules.push({ rule, spec });
  }
  for (const [index, test] of tests.entries()) {
    if (!test) continue;
    if (test.command ? !test.tool && !test.input : test.tool) {
      file.tests.push({ ...test, line: source.lineOf(['tests', index]) });
    } else {
      report({
        code: 'bad-test',
        path: ['tests', index],
        message: 'a test has either `command`, or `tool` and `input`',
      });
    }
  }
  file.diagnostics.sort((a, b) => (a.span?.line ?? 0) - (b.span?.line ?? 0));
  return file;
}
