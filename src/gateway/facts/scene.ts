import { type Effect, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import type { Decision } from '../../core/verdict.ts';
import type { World } from '../../effects/world.ts';

/** What the facts on a card are found from. */
export interface Scene {
  effects: Effect[];
  /** Those that need a person. All of them, if it is the agent that asks. */
  asked: Effect[];
  world: World;
}

export function sceneOf({ verdict, findings }: Decision, world: World): Scene {
  const asking = findings.filter((finding) => verdict !== 'ask-remote' || finding.verdict === verdict);
  return { effects: findings.map(({ effect }) => effect), asked: asking.map(({ effect }) => effect), world };
}

export function runsIn(effects: Effect[]): RunEffect[] {
  return effects.filter((effect) => effect.kind === 'run');
}

/** The commands of the call that come before this one. */
export function runsBefore(run: RunEffect, { effects }: Scene): RunEffect[] {
  return runsIn(effects.slice(0, effects.indexOf(run)));
}

/** A name as code in a sentence. */
export function code(name: string): string {
  return `\`${name.replaceAll('`', "'").replaceAll(UNKNOWN, '…')}\``;
}
