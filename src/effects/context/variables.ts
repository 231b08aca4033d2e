import { type Effect, type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { rememberedFor } from '../../text/remembered.ts';
import type { World } from '../world.ts';

/** A call's effects, in order, and the world that it runs in. */
export interface Surroundings {
  effects: readonly Effect[];
  world: Pick<World, 'env' | 'files'>;
}

/** These take `--profile` in place of `AWS_PROFILE`. */
const AWS_CLIENT = /^(?:aws|awslocal|cdk|sam|eb|eksctl|amplify|ampx|chalice|s5cmd|ecs-cli|sst|serverless|sls)$/;

/** These start their command with variables from a file or a service. */
const LOADS_VARIABLES = /^(?:dotenvx?|env-cmd|direnv|doppler|op|infisical|chamber)$/;

/**
 * The value of a variable where an effect happens: set on the line, or else inherited from the session. It is empty if
 * the variable is not set, and may hold `UNKNOWN`. `AWS_PROFILE` is the profile in use, however that was selected.
 */
export function variableAt(effect: Effect, name: string, around: Surroundings): string {
  const run = effect.kind === 'run' ? effect : effect.cause;
  if (!run) return around.world.env?.[name] ?? '';
  return name === 'AWS_PROFILE' ? awsProfileOf(run, around) : valueFor(run, name, around);
}

function awsProfileOf(run: RunEffect, around: Surroundings): string {
  if (AWS_CLIENT.test(run.program)) {
    // The AWS CLI takes any unambiguous start of an option's name.
    const given = optionIn(run.args, /^--(?:aws-profile|prof(?:i(?:le?)?)?)$/);
    if (given !== undefined) return given;
    if (run.unknownFlags) return UNKNOWN;
  }
  const vault = [run, ...causesOf(run)].find(({ program }) => program === 'aws-vault');
  if (vault?.operands[0] === 'exec') return vault.args[1]?.startsWith('-') ? UNKNOWN : (vault.operands[1] ?? UNKNOWN);
  const [profile, older] = [valueFor(run, 'AWS_PROFILE', around), valueFor(run, 'AWS_DEFAULT_PROFILE', around)];
  // AWS's tools disagree on which of the two wins.
  return profile && older && profile !== older ? UNKNOWN : profile || older;
}

/** The last value of an option, as `--name value` or `--name=value`. What follows `--` is another command's. */
export function optionIn(args: readonly string[], names: RegExp): string | undefined {
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const at = own.findLastIndex((arg) => names.test(arg.split('=', 1)[0] ?? ''));
  const option = own[at];
  return option?.includes('=') ? option.slice(option.indexOf('=') + 1) : option && own[at + 1];
}

function causesOf({ cause }: RunEffect): RunEffect[] {
  return cause ? [cause, ...causesOf(cause)] : [];
}

function valueFor(run: RunEffect, name: string, around: Surroundings): string {
  const causes = causesOf(run);
  if (run.elsewhere || isSourcedBefore(run, name, around)) return UNKNOWN;
  if (Object.hasOwn(run.environment, name)) return run.environment[name] ?? '';
  if (causes.some(({ program }) => LOADS_VARIABLES.test(program))) return UNKNOWN;
  const removes = ({ program, flags }: RunEffect): boolean =>
    program === 'env' && (flags.includes('-i') || flags.includes(`-u=${name}`));
  const inherited = around.world.env?.[name];
  if (inherited === undefined || causes.some(removes)) return '';
  return run.unexported[name] ?? inherited;
}

/** The text of each file that the call sources, with its place among the effects. */
const sourcedIn = rememberedFor(({ effects, world }: Surroundings) =>
  effects.flatMap((effect, at) => {
    if (effect.kind !== 'read' || !/^(?:source|\.)$/.test(effect.cause?.program ?? '')) return [];
    // A virtual environment that the same line makes sets nothing but its own paths.
    const unread = effect.path.endsWith('/activate') ? '' : UNKNOWN;
    const isRewritten = effects.some((other) => other.kind === 'write' && other.path === effect.path);
    return { at, text: isRewritten ? UNKNOWN : (world.files.read?.(effect.path)?.toString() ?? unread) };
  }),
);

/** Whether a file that names the variable, or that cannot be read, has been sourced by then. */
function isSourcedBefore(run: RunEffect, name: string, around: Surroundings): boolean {
  // An effect that is still being worked out is not in the list yet, and comes after all that is.
  const isEarlier = (at: number): boolean => around.effects.lastIndexOf(run, at) < 0;
  return sourcedIn(around).some(({ at, text }) => (text === UNKNOWN || text.includes(name)) && isEarlier(at));
}
