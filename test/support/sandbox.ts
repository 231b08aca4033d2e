import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { executable } from '../../src/installation.ts';

export interface Run {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  stdin?: string;
  cwd?: string;
  env?: Record<string, string | undefined>;
}

/** A fresh HOME that holds one git repository, and the built `afk` to run in it. */
export class Sandbox {
  readonly folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'afk-')));
  readonly home = join(this.folder, 'home');
  readonly project = join(this.home, 'shop');
  readonly env: Record<string, string | undefined> = {
    HOME: this.home,
    USERPROFILE: this.home,
    PATH: process.env.PATH,
    SystemRoot: process.env.SystemRoot,
  };

  private readonly running = new Map<ChildProcess, Promise<unknown>>();

  constructor(files: Record<string, string | object> = {}) {
    mkdirSync(this.project, { recursive: true });
    this.git('init', '--quiet', '--initial-branch=main');
    for (const [file, content] of Object.entries(files)) this.write(file, content);
  }

  /** Resolves `~/x` in HOME and other relative paths in the project. */
  path(file: string): string {
    return file.startsWith('~/') ? join(this.home, file.slice(2)) : resolve(this.project, file);
  }

  write(file: string, content: string | object): string {
    const path = this.path(file);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
    return path;
  }

  read(file: string): string {
    return readFileSync(this.path(file), 'utf8');
  }

  exists(file: string): boolean {
    return existsSync(this.path(file));
  }

  git(...args: string[]): string {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
    return execFileSync('git', [...identity, ...args], { cwd: this.project, env: this.env, encoding: 'utf8' });
  }

  /** Starts `afk`; `done` settles when it exits. */
  start(args: string[], { stdin = '', cwd = '.', env }: RunOptions = {}) {
    const child = spawn(process.execPath, [executable, ...args], { cwd: this.path(cwd), env: { ...this.env, ...env } });
    // A command may exit without reading its input.
    child.stdin.on('error', () => {}).end(stdin);
    const exit = new Promise<number | null>((settle) => child.on('exit', settle));
    this.running.set(
      child,
      exit.then(() => this.running.delete(child)),
    );
    const done = Promise.all([exit, text(child.stdout), text(child.stderr)]).then(
      ([code, stdout, stderr]): Run => ({ code, stdout, stderr }),
    );
    return { child, done };
  }

  afk(args: string[], options?: RunOptions): Promise<Run> {
    return this.start(args, options).done;
  }

  async remove(): Promise<void> {
    // A hook that still waits would start the daemon again, or write while the folder is removed.
    for (const child of this.running.keys()) child.kill('SIGKILL');
    await Promise.all(this.running.values());
    if (this.exists('~/.afk/run')) await this.afk(['daemon', 'stop']);
    // Unlike `rmSync`, this lists the folder again when a last hook has written into it.
    await rm(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Polls until `probe` gives something truthy, and returns it. */
export async function until<T>(probe: () => T | Promise<T>, milliseconds = 30_000): Promise<NonNullable<T>> {
  for (const end = Date.now() + milliseconds; Date.now() < end; await sleep(25)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`still false after ${milliseconds} ms: ${probe}`);
}
