import { Command } from 'commander';
import type { LoadedPolicy } from '../../policy/layers/assemble.ts';
import { loadLayers } from '../../policy/load.ts';
import { describeLoosening } from '../../policy/trust/loosenings.ts';
import { changeTrust } from '../../policy/trust/store.ts';
import { plural, visibleLine } from '../../text/visible.ts';
import { UserError } from '../../user-error.ts';
import { confirm, examples, print, printJson, table } from '../output.ts';
import { fileName, projectHere, sound } from '../policy-loading.ts';

interface Options {
  yes?: boolean;
  revoke?: boolean;
  json?: boolean;
}

export function command(): Command {
  return new Command('trust')
    .description("show what this repository's policy would loosen, and let it")
    .option('-y, --yes', 'do not ask')
    .option('--revoke', 'take back all trust in this repository')
    .option('--json', 'print what waits as JSON; with --yes, also trust it')
    .addHelpText('after', examples('afk trust'))
    .action(async ({ yes, revoke, json }: Options) => {
      const project = projectHere();
      if (revoke) {
        await changeTrust(project, (fingerprints) => fingerprints.clear());
        return print("Trust is revoked. This repository's denies and asks still hold.");
      }
      const policy = sound(loadLayers(project));
      const { untrusted } = policy;
      if (json) {
        const waiting = untrusted.map((each) => ({
          kind: each.kind,
          file: each.file,
          line: each.line,
          text: describeLoosening(each),
        }));
        printJson({ waiting, trusted: Boolean(yes) });
      } else {
        print(...(untrusted.length > 0 ? listing(policy) : ['Nothing waits for trust.']));
      }
      if (untrusted.length === 0 || (json && !yes)) return;
      const agreed = yes || (await confirm('Trust these?'));
      if (agreed === undefined) throw new UserError('there is no terminal to ask in', 'run `afk trust --yes`');
      if (!agreed) throw new UserError('nothing was trusted', undefined, 1);
      // Only what was shown is trusted, even if a file has changed since.
      await changeTrust(project, (fingerprints) => {
        for (const { fingerprint } of untrusted) fingerprints.add(fingerprint);
      });
      if (!json) print(`Trusted ${plural(untrusted.length, 'change')}.`);
    });
}

function listing(policy: LoadedPolicy): string[] {
  const rows = policy.untrusted.map((each) =>
    [fileName(each.file, policy) + (each.line > 0 ? `:${each.line}` : ''), describeLoosening(each)].map((cell) =>
      visibleLine(cell),
    ),
  );
  return ['This repository asks to:', ...table(rows, '  ')];
}
