import { Command } from 'commander';
import type { Diagnosis } from '../../doctor/diagnosis.ts';
import { examine } from '../../doctor/examine.ts';
import { visibleLine } from '../../text/visible.ts';
import { examples, paint, print, printJson, table } from '../output.ts';
import { placeHere } from '../workspace.ts';

const COLOURS = { ok: 'green', warning: 'yellow', problem: 'red' } as const;

function rowsOf(finding: Diagnosis): string[][] {
  const row = [paint(COLOURS[finding.level], finding.level), finding.topic, visibleLine(finding.message)];
  return finding.level === 'ok' ? [row] : [row, ['', '', `fix: ${visibleLine(finding.fix)}`]];
}

async function doctor({ json }: { json?: boolean }): Promise<void> {
  const findings = await examine(placeHere());
  const ok = findings.every(({ level }) => level !== 'problem');
  if (json) printJson({ ok, findings });
  else print(...table(findings.flatMap(rowsOf)));
  if (!ok) process.exitCode = 1;
}

export function doctorCommand(): Command {
  return new Command('doctor')
    .description('check that a session started here would be governed, and that questions would reach you')
    .option('--json', 'print the findings as JSON')
    .addHelpText('after', examples('afk doctor'))
    .action(doctor);
}
