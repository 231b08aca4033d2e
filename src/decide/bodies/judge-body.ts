import { type Effect, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { isThisMachine } from '../../effects/fetch-effects.ts';
import type { Hit } from '../matching-rules.ts';

/** The presets' asks that are about neither lost work, lost data nor remote change. */
const ROUTINE_IN_A_TASK = [
  /^secrets\.(?!committed|swept-in)/,
  /^packages\.(?:add|edited-manifest|global|download-and-run)$/,
  /^shell\./,
  /^(?:system\.kill|files\.(?:agent-settings|regenerate)|git\.(?:config|unset-config|skip-hooks)|docker\.host-access)$/,
];

const NAME_RULE = /^tasks\.(?:destructive|joined-words|build-and-ship)$/;
/** Of the words that make a name suspect, those that are not also everyday steps of a build. */
const LOSES_OR_SHIPS =
  /destroy|teardown|nuke|wipe|erase|purge|drop|truncate|flush|reset|seed|rollback|rollout|push|upload|ship|promote|provision|prod|staging|terraform|db|database|flyway|liquibase|jib|revoke|rotate/;
const PRODUCTION = /^(?:prod|production|staging|live)$/;

/** Where a build keeps its tools and caches, and where a project's set-up puts git's hooks. */
const SCRATCH = /\/(?:\.cache|Library\/Caches|go\/(?:bin|pkg)|\.git\/hooks)(?:\/|$)/;

/** The rules that count for an effect of which only what is known matters. */
export function knownHits(effect: Effect, hits: Hit[], all: Effect[]): Hit[] {
  return hits.filter(({ certain, rule: { label } }) => {
    if (!certain) return false;
    if (!label.preset || label.action !== 'ask-remote' || label.layer === 'guard') return true;
    // What a computed path would lose is not known, unless it is sure to lie outside the project.
    const unknownAt = 'path' in effect ? effect.path.indexOf(UNKNOWN) : -1;
    if (unknownAt === 0 || (unknownAt > 0 && label.id !== 'files.outside')) return false;
    return effect.body !== 'committed' || !isRoutine(label.id, effect, all);
  });
}

function isRoutine(id: string, effect: Effect, all: Effect[]): boolean {
  if (ROUTINE_IN_A_TASK.some((pattern) => pattern.test(id))) return true;
  if (id === 'files.outside' || id === 'files.git') return 'path' in effect && SCRATCH.test(effect.path);
  // A repository that the script names by a computed path is as unknown as any other such path.
  if (effect.kind === 'run' && /^git\.(?:discard|rewrite|delete-ref)/.test(id)) {
    return effect.flags.some((flag) => flag.startsWith(`-C=${UNKNOWN}`));
  }
  // An image can be built or pulled again. A container or a volume may hold data.
  if (id === 'docker.remove' && effect.kind === 'run') return /^(?:rmi|image|builder)$/.test(effect.operands[0] ?? '');
  // The shell leaves a glob as it is when nothing matches.
  if (effect.kind === 'delete' && effect.cause?.program === 'rm')
    return effect.path.includes('*') && !effect.path.includes('**');
  if (NAME_RULE.test(id) && effect.kind === 'run')
    return effect.cause?.bodyRead === true || !LOSES_OR_SHIPS.test(effect.args.join(' '));
  if (!id.startsWith('network.')) return false;
  const hosts = all.flatMap((each) => (each.kind === 'fetch' && each.cause === effect ? each.host : []));
  return hosts.length > 0 && hosts.every(isThisMachine);
}

/** A task whose body is all known and allowed is not asked about by a preset for its name. */
export function withoutNameRules(
  effect: Effect,
  hits: Hit[],
  all: Effect[],
  isHarmless: (effect: Effect) => boolean,
): Hit[] {
  const isTask = effect.kind === 'run' && effect.implied?.kind === 'task';
  const others = isTask ? hits.filter(({ rule: { label } }) => !label.preset || label.action !== 'ask-remote') : hits;
  return isTask && others.length < hits.length && isAllKnown(effect, all, isHarmless) ? others : hits;
}

function isAllKnown(task: RunEffect, all: Effect[], isHarmless: (effect: Effect) => boolean): boolean {
  if (!task.cause?.bodyRead || task.args.some((word) => PRODUCTION.test(word))) return false;
  const start = task.chain ?? [task.part];
  const isInside = ({ chain = [] }: Effect): boolean =>
    chain.length > start.length && start.every((link, index) => chain[index] === link);
  return all.filter(isInside).every((effect) => {
    if (effect.kind !== 'run') return isHarmless(effect);
    return effect.implied?.kind === 'task' ? effect.cause?.bodyRead : !runsUnreadCode(effect) && isHarmless(effect);
  });
}

/** An allowed command that runs the project's own code can do whatever the task's name says. */
function runsUnreadCode({ name, program, operands, wrapper, bodyRead, implied }: RunEffect): boolean {
  if (implied) return implied.kind === 'command' && program === 'run-script';
  if (bodyRead || wrapper) return false;
  return name.includes('/') || /^(?:run|start|exec|up)$/.test(operands[0] ?? '');
}
