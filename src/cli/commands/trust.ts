import { Command } from 'commander';
import type { LoadedPolicy } from '../../policy/layers/assemble.ts';
import { describeRestriction, type Restriction } from '../../policy/layers/restrictions.ts';
import { describeLoosening } from '../../policy/trust/loosenings.ts';
import { pendingLosses } from '../../policy/trust/pending-losses.ts';
import { changeTrust } from '../../policy/trust/store.ts';
import { plural, visibleLine } from '../../text/visible.ts';
import { UserError } from '../../user-error.ts';
import { confirm, examples, print, printJson, table } from '../output.ts';
import { fileName, projectHere, soundLayers } from '../policy-loading.ts';

interface Options {
  yes?: boolean;
  revoke?: boolean;
  json?: boolean;
}

type Change = { kind: string; file: string; line: number; text: string };

const LOST = 'These are gone from the policy, and hold until you accept that:';

export function trustCommand(): Command {
  return new Command('trust')
    .description("show what this repository's policy would loosen or has dropped, and accept it")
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
      const policy = soundLayers(project);
      const { untrusted } = policy;
      const { losses, accept } = await pendingLosses(project, policy);
      const changes = untrusted.length + losses.length;
      const waiting = untrusted.map(
        (each): Change => ({ kind: each.kind, file: each.file, line: each.line, text: describeLoosening(each) }),
      );
      const lost = losses.map(lostChange);
      if (json) printJson({ waiting, lost, trusted: Boolean(yes) });
      else if (changes === 0) print('Nothing waits for trust.');
      else print(...section('This repository asks to:', waiting, policy), ...section(LOST, lost, policy));
      if (changes === 0 || (json && !yes)) return;
      const agreed = yes || (await confirm('Trust these?'));
      if (agreed === undefined) throw new UserError('there is no terminal to ask in', 'run `afk trust --yes`');
      if (!agreed) throw new UserError('nothing was trusted', undefined, 1);
      // Only what was shown is trusted, even if a file has changed since.
      await accept();
      await changeTrust(project, (fingerprints) => {
        for (const { fingerprint } of untrusted) fingerprints.add(fingerprint);
      });
      if (!json) print(`Trusted ${plural(changes, 'change')}.`);
    });
}

function lostChange(loss: Restriction): Change {
  const line = loss.kind === 'rule' ? loss.line : 0;
  return { kind: loss.kind, file: loss.sources[0] ?? loss.top, line, text: describeRestriction(loss) };
}

function section(title: string, changes: Change[], policy: LoadedPolicy): string[] {
  const rows = changes.map(({ file, line, text }) =>
    [fileName(file, policy) + (line > 0 ? `:${line}` : ''), text].map((cell) => visibleLine(cell)),
  );
  return rows.length > 0 ? [title, ...table(rows, '  ')] : [];
}
