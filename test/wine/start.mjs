// Runs under Windows Node. It starts one program with pipes, as Claude Code starts a hook, and saves what came of it.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

const file = process.argv[2];
const { command, args, cwd, env, input } = JSON.parse(readFileSync(file, 'utf8'));
const run = spawnSync(command, args, { cwd, env: { ...process.env, ...env }, input, encoding: 'utf8' });
writeFileSync(file, JSON.stringify({ code: run.status, stdout: run.stdout, stderr: run.error?.message ?? run.stderr }));
