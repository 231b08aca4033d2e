import { unwatchFile, watchFile } from 'node:fs';
import { projectPolicyFiles } from '../../policy/layers/discovery.ts';
import { runTestSuite, type Suite } from '../../policy/run-tests.ts';
import { UserError } from '../../user-error.ts';
import { print } from '../output.ts';
import { projectHere, reportDiagnostics } from '../policy-loading.ts';
import { REPORTS } from './reports.ts';

export interface SuiteOptions {
  coverage?: boolean;
  format?: 'text' | 'github' | 'junit';
  watch?: boolean;
  json?: boolean;
}

export function runSuite(given: string[], options: SuiteOptions): void {
  const project = projectHere();
  const files = given.length > 0 ? given : projectPolicyFiles(project);
  if (files.length === 0)
    throw new UserError('this project has no afk.policy.yaml', 'write one with `afk policy init`');
  const suite = runTestSuite(files, project);
  report(suite, options);
  if (!options.watch) return;

  const watched = new Set(
    suite.policies.flatMap(({ files }) => files.flatMap(({ file, preset }) => (preset ? [] : file))),
  );
  const runAgain = (): void => {
    for (const file of watched) unwatchFile(file);
    if (process.stdout.isTTY) console.clear();
    runSuite(files, options);
  };
  // Polling also sees editors that save by replacing the file.
  for (const file of watched)
    watchFile(file, { interval: 200 }, (now, before) => now.ctimeMs !== before.ctimeMs && runAgain());
  process.stderr.write('watching for changes; Ctrl-C ends\n');
}

function report(suite: Suite, { json, format = 'text', coverage = false }: SuiteOptions): void {
  const [policy] = suite.policies;
  if (!policy) return;
  process.exitCode = suite.results.some(({ failure }) => failure) ? 1 : 0;
  reportDiagnostics(suite.diagnostics, policy);
  print(...REPORTS[json ? 'json' : format](suite, policy, coverage));
}
