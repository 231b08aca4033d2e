import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { packageRoot } from '../../src/installation.ts';
import { condaPackage } from '../support/conda-package.ts';
import type { Run } from '../support/sandbox.ts';
import { readReply } from '../support/session.ts';

const PREFIX = join(packageRoot, '.cache', 'wine');
const DRIVE = join(PREFIX, 'drive_c');
const ENV = {
  PATH: process.env.PATH,
  HOME: PREFIX,
  LANG: 'C.UTF-8',
  WINEPREFIX: PREFIX,
  WINEDEBUG: '-all',
  WINEDLLOVERRIDES: 'mscoree=;mshtml=',
};

function preparePrefix(): void {
  if (existsSync(join(DRIVE, 'node.exe'))) return;
  const node = join(condaPackage('nodejs', '22.22.2', 'win-64'), 'node.exe');
  mkdirSync(PREFIX, { recursive: true });
  for (const [program, ...args] of [
    ['wineboot', '-i'],
    ['winecfg', '-v', 'win10'],
    ['wineserver', '-w'],
  ]) {
    execFileSync(program, args, { env: ENV, stdio: 'ignore' });
  }
  cpSync(node, join(DRIVE, 'node.exe'));
}

/** A user's folder on Wine's C: drive, with a project and the built afk. It has Windows Node, and no git. */
export class WindowsMachine {
  readonly home: string;
  readonly project: string;
  private readonly folder: string;
  private jobs = 0;

  constructor() {
    preparePrefix();
    // A space in the user's name is common, and breaks careless quoting.
    this.folder = mkdtempSync(join(DRIVE, 'users', 'Dev One-'));
    this.home = `C:\\users\\${basename(this.folder)}`;
    this.project = `${this.home}\\shop`;
    for (const name of ['dist', 'policies', 'schemas', 'package.json']) {
      cpSync(join(packageRoot, name), this.path(`afk/${name}`), { recursive: true });
    }
    cpSync(join(import.meta.dirname, 'start.mjs'), this.path('start.mjs'));
    mkdirSync(this.path('shop'));
    execFileSync('git', ['init', '--quiet', '--initial-branch=main', this.path('shop')], { env: ENV });
  }

  /** A file below the user's folder, as this process sees it. */
  path(file: string): string {
    return join(this.folder, file);
  }

  write(file: string, content: string | object): void {
    mkdirSync(dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), typeof content === 'string' ? content : JSON.stringify(content));
  }

  read(file: string): string {
    return readFileSync(this.path(file), 'utf8');
  }

  async run(command: string, args: string[], input = '', more: object = {}): Promise<Run> {
    const job = `job-${++this.jobs}.json`;
    this.write(job, {
      command,
      args,
      input,
      cwd: this.project,
      env: { USERPROFILE: this.home, HOME: this.home, ...more },
    });
    // Windows Node cannot write to a Unix pipe.
    const log = openSync(this.path('wine.log'), 'a');
    const words = ['C:\\node.exe', `${this.home}\\start.mjs`, `${this.home}\\${job}`];
    const [code] = await once(spawn('wine', words, { env: ENV, stdio: ['ignore', log, log] }), 'exit');
    closeSync(log);
    if (code !== 0) throw new Error(`wine exited with ${code}: ${this.read('wine.log')}`);
    return JSON.parse(this.read(job));
  }

  afk(...args: string[]): Promise<Run> {
    return this.run('C:\\node.exe', [`${this.home}\\afk\\dist\\afk.cjs`, ...args]);
  }

  /** Runs the hook that `afk install` wired, as `claude -p` would. */
  async hook(tool_name: string, tool_input: object) {
    const { command, args } = JSON.parse(this.read('.claude/settings.json')).hooks.PreToolUse[0].hooks[0];
    const payload = {
      session_id: '5b1f0c52-7a0e-4c1d-9b55-2f6d3f0a8e11',
      cwd: this.project,
      permission_mode: 'default',
      hook_event_name: 'PreToolUse',
      tool_use_id: `toolu_${this.jobs}`,
      tool_name,
      tool_input,
    };
    const env = { CLAUDE_PROJECT_DIR: this.project, CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' };
    const { code, stdout, stderr } = await this.run(command, args, JSON.stringify(payload), env);
    if (code !== 0) throw new Error(`the hook exited with ${code}: ${stderr}`);
    return readReply(stdout);
  }

  /** Ends every process of this prefix, the daemon too. */
  remove(): void {
    spawnSync('wineserver', ['-k'], { env: ENV });
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
