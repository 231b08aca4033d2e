import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../src/installation.ts';
import { type Run, type RunOptions, Sandbox } from '../support/sandbox.ts';
import { installClient } from './install-client.ts';
import type { ScriptedModel } from './scripted-model.ts';
import { Terminal } from './terminal.ts';

const API_KEY = 'sk-ant-dummy-key-for-a-loopback-mock-0000';

/** PATH holds links to these alone, so that no other `claude` or `afk` on this machine can be found. */
const TOOLS = 'sh bash env git tmux ps cat rm ls mkdir touch sleep grep head sed tr cut uname'.split(' ');

function programs(): Record<string, string> {
  const found = execFileSync('/bin/sh', ['-c', 'for tool; do command -v "$tool"; done', 'sh', ...TOOLS]).toString();
  const installed = process.env.AFK_TEST_BIN;
  const own = (name: string) => (installed ? join(installed, name) : join(packageRoot, 'dist', `${name}.cjs`));
  return {
    ...Object.fromEntries(found.split('\n', TOOLS.length).map((path, index) => [TOOLS[index], path])),
    node: process.execPath,
    claude: installClient(),
    afk: own('afk'),
    'claude-afk': own('claude-afk'),
  };
}

/** A sandbox with the real Claude Code, which talks to a scripted model and inherits nothing from this process. */
export class Workstation extends Sandbox {
  readonly bin = join(this.folder, 'bin');
  readonly temp = join(this.folder, 'tmp');
  private readonly sockets = join(this.folder, `tmux-${process.getuid?.()}`);
  private readonly children: ChildProcess[] = [];

  constructor(
    readonly model: ScriptedModel,
    files?: Record<string, string | object>,
  ) {
    super(files);
    for (const folder of [this.bin, this.temp, this.sockets]) mkdirSync(folder, { mode: 0o700 });
    for (const [name, path] of Object.entries(programs())) symlinkSync(path, join(this.bin, name));
    Object.assign(this.env, {
      PATH: this.bin,
      SHELL: join(this.bin, 'bash'),
      LANG: 'C.UTF-8',
      TERM: 'xterm-256color',
      TMPDIR: this.temp,
      TMUX_TMPDIR: this.folder,
      XDG_RUNTIME_DIR: this.temp,
      CLAUDE_CODE_TMPDIR: this.temp,
      ANTHROPIC_API_KEY: API_KEY,
      ANTHROPIC_BASE_URL: model.url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      ENABLE_TOOL_SEARCH: 'false',
    });
    this.onboard();
  }

  /** Answers the questions of Claude Code's first start, less those that `changes` takes back. */
  onboard(changes: object = {}): void {
    this.write('~/.claude.json', {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [API_KEY.slice(-20)], rejected: [] },
      projects: { [this.project]: { hasTrustDialogAccepted: true } },
      ...changes,
    });
  }

  removeFromPath(program: string): void {
    rmSync(join(this.bin, program));
  }

  launch(program: string, args: string[], { stdin = '', cwd = '.', env }: RunOptions = {}) {
    const child = spawn(join(this.bin, program), args, { cwd: this.path(cwd), env: { ...this.env, ...env } });
    this.children.push(child);
    child.stdin.on('error', () => {}).end(stdin);
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (chunk) => (output[name] += chunk));
    }
    return { child, output, done: once(child, 'close').then(([code]): Run => ({ code, ...output })) };
  }

  override start(args: string[], options?: RunOptions) {
    return this.launch('afk', args, options);
  }

  /** Runs `claude -p` to its end, and gives its JSON. */
  async print(flags: string[] = [], options?: RunOptions) {
    const run = await this.launch('claude', ['-p', 'go', '--output-format', 'json', ...flags], options).done;
    if (!run.stdout) throw new Error(`claude exited with ${run.code}: ${run.stderr}`);
    return JSON.parse(run.stdout);
  }

  /** The terminal of the tmux server with this name. */
  terminal(name: string): Terminal {
    return new Terminal(join(this.sockets, name), this.env);
  }

  /** Starts the terminal UI. With `tmux: false` the client is not told that it runs in tmux. */
  open(args: string[] = ['go'], { mode = 'default', tmux = true } = {}): Terminal {
    const terminal = this.terminal('desk');
    const client = ['env', ...(tmux ? [] : ['-u', 'TMUX', '-u', 'TMUX_PANE']), 'claude', '--permission-mode', mode];
    terminal.tmux('new-session', '-d', '-x', '160', '-y', '50', '-c', this.project, ...client, ...args);
    return terminal;
  }

  /** The names of the tmux servers that have a socket. */
  servers(): string[] {
    return readdirSync(this.sockets);
  }

  override async remove(): Promise<void> {
    const running = this.children.filter((child) => child.exitCode === null && !child.signalCode);
    await Promise.all(running.map((child) => child.kill() && once(child, 'exit')));
    for (const name of this.servers()) await this.terminal(name).close();
    this.model.stop();
    if (!this.exists(join(this.bin, 'afk'))) symlinkSync(programs().afk, join(this.bin, 'afk'));
    await super.remove();
  }
}
