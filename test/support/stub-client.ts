import { execFileSync } from 'node:child_process';
import { chmodSync, symlinkSync } from 'node:fs';
import type { Sandbox } from './sandbox.ts';

/** Cuts PATH down to sh, git and a `claude` that only knows its version, so that no real one is started. */
export function stubClient(box: Sandbox, version: string): void {
  chmodSync(box.write('~/bin/claude', `#!/bin/sh\necho '${version} (Claude Code)'`), 0o755);
  for (const tool of ['sh', 'git']) {
    symlinkSync(
      execFileSync('sh', ['-c', `command -v ${tool}`], { encoding: 'utf8' }).trim(),
      box.path(`~/bin/${tool}`),
    );
  }
  box.env.PATH = box.path('~/bin');
}
