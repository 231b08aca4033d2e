import { Command } from 'commander';
import { alone, lint, withNeighbours } from '../../../analysis/lint/lint.ts';
import type { LintFinding } from '../../../analysis/lint/lint-finding.ts';
import { sourceOf } from '../../../decide/explain.ts';
import type { Places } from '../../../decide/policy.ts';
import { projectPolicyFiles } from '../../../policy/layers/discovery.ts';
import { distinct } from '../../../text/distinct.ts';
import { plural, visibleLine } from '../../../text/visible.ts';
import { UserError } from '../../../user-error.ts';
import { examples, paint, print, printJson } from '../../output.ts';
import { projectHere, reportDiagnostics } from '../../policy-loading.ts';

export function lintCommand(): Command {
  return new Command('lint')
    .description('find rules that can never decide, repeat each other or allow too much')
    .argument('[files...]', "policy files or presets (default: the project's)")
    .option('--json', 'print JSON')
    .addHelpText('after', examples('afk policy lint', 'afk policy lint ~/.afk/afk.policy.yaml'))
    .action((files: string[], { json }: { json?: boolean }) => {
      const project = projectHere();
      const subjects =
        files.length > 0
          ? files.map((file) => alone(file, project))
          : projectPolicyFiles(project).map((file) => withNeighbours(file, project));
      const places = subjects[0]?.policy;
      if (!places) throw new UserError('this project has no afk.policy.yaml', 'write one with `afk policy init`');
      // Two policies may extend the same file.
      const errors = distinct(subjects.flatMap(({ policy }) => policy.diagnostics));
      const findings = distinct(subjects.flatMap((subject) => lint(subject, project)));
      process.exitCode = findings.length > 0 ? 1 : 0;
      reportDiagnostics(errors, places);
      if (json) return printJson({ errors, findings: findings.map(findingJson) });
      const counts = [errors.length > 0 && plural(errors.length, 'error'), plural(findings.length, 'finding')];
      print(...findings.map((finding) => findingText(finding, places)), counts.filter(Boolean).join(', '));
    });
}

function findingJson({ rule: { id, file, line }, other, ...finding }: LintFinding): object {
  return { ...finding, rule: id, file, line, other: other && { rule: other.id, file: other.file, line: other.line } };
}

function findingText({ code, rule, message, witness, other, help }: LintFinding, places: Places): string {
  const place = (label: LintFinding['rule']): string => {
    const source = sourceOf(label, places);
    return source.endsWith(label.id) ? source : `${source} (${label.id})`;
  };
  const details = [
    `--> ${place(rule)}`,
    witness && `= witness: ${witness}`,
    other && other !== rule && `= other rule: ${place(other)}`,
    `= help: ${help}`,
  ].flatMap((line) => (line ? `  ${visibleLine(line, 300)}\n` : []));
  return `${paint('yellow', `warning[${code}]`)}: ${visibleLine(message, 300)}\n${details.join('')}`;
}
