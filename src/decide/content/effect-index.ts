import type { Effect, FileEffect, RunEffect } from '../../core/effect.ts';
import { addToGroup } from '../../text/add-to-group.ts';

/** How a call's effects relate. A glob can make tens of thousands, so none of this may search through them. */
export class EffectIndex {
  /** The commands that were typed, in order. */
  readonly runs: RunEffect[] = [];
  /** The reads of single files, by the command that makes them. */
  readonly reads = new Map<RunEffect, FileEffect[]>();
  private readonly positions = new Map<Effect, number>();
  private readonly writes = new Map<string, FileEffect[]>();
  private readonly copies = new Map<string, FileEffect[]>();
  private readonly redirects = new Map<string, FileEffect>();
  private readonly byPart = new Map<string, RunEffect>();
  private readonly successors = new Map<RunEffect, RunEffect>();

  constructor(effects: Effect[]) {
    const lastUnder = new Map<RunEffect | undefined, RunEffect>();
    for (const [position, effect] of effects.entries()) {
      this.positions.set(effect, position);
      if (effect.kind === 'write') {
        addToGroup(this.writes, effect.realPath, effect);
        if (effect.recursive && effect.source) addToGroup(this.copies, effect.realPath, effect);
        if (effect.text !== undefined) this.redirects.set(effect.part, effect);
      } else if (effect.kind === 'run' && !effect.implied) {
        const previous = lastUnder.get(effect.cause);
        if (previous) this.successors.set(previous, effect);
        lastUnder.set(effect.cause, effect);
        this.runs.push(effect);
        this.byPart.set(effect.part, effect);
      }
    }
    for (const effect of effects) {
      const run = effect.kind === 'read' && !effect.recursive && this.runOf(effect);
      if (run && effect.kind === 'read') addToGroup(this.reads, run, effect);
    }
  }

  /** The command that names a file, or whose redirect does. */
  runOf({ cause, part }: FileEffect): RunEffect | undefined {
    return cause ?? this.byPart.get(part);
  }

  /** The command that reads this one's output through a pipe. */
  pipedFrom(run: RunEffect): RunEffect | undefined {
    const next = this.successors.get(run);
    return next?.input?.from === 'pipe' ? next : undefined;
  }

  /** The file that a command's output is redirected to. */
  redirectOf({ part }: RunEffect): FileEffect | undefined {
    return this.redirects.get(part);
  }

  /** The call's writes to a file that come before an effect. */
  writesBefore(effect: FileEffect, path: string): FileEffect[] {
    return this.before(effect, this.writes.get(path));
  }

  /** The call's copies and moves to a folder around a file that come before an effect. */
  copiesBefore(effect: FileEffect, path: string): FileEffect[] {
    if (this.copies.size === 0) return [];
    const folders = Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
    return folders.flatMap((folder) => this.before(effect, this.copies.get(folder)));
  }

  private before(effect: FileEffect, writes: FileEffect[] = []): FileEffect[] {
    const position = this.positions.get(effect) ?? 0;
    return writes.filter((write) => (this.positions.get(write) ?? 0) < position);
  }
}
