import { type RunEffect, UNKNOWN } from '../../core/effect.ts';
import { optionIn, variableAt } from '../../effects/context/variables.ts';
import { code, runsBefore, runsIn, type Scene } from './scene.ts';

/** The cluster, cloud account or workspace that a command acts on. Its words seldom say. */
export function accountFacts(scene: Scene): string[] {
  return runsIn(scene.asked).flatMap((run) => {
    if (run.implied || run.elsewhere) return [];
    if (run.kubeContext !== undefined) return cluster(run, run.kubeContext);
    if (/^(?:aws|cdk|sam|eb|eksctl|sst|serverless|sls)$/.test(run.program)) return awsProfile(run, scene);
    if (/^(?:gcloud|gsutil|bq)$/.test(run.program)) return named('Google Cloud project', googleProject(run, scene));
    if (!/^(?:terraform|tofu)$/.test(run.program)) return [];
    const profile = variableAt(run, 'AWS_PROFILE', scene);
    return [...named('Terraform workspace', workspace(run, scene)), ...named('AWS profile', profile)];
  });
}

function named(what: string, name: string | undefined, rest = ''): string[] {
  if (!name) return [];
  return [name.includes(UNKNOWN) ? `afk cannot tell which ${what} it uses.` : `Uses the ${what} ${code(name)}${rest}.`];
}

function cluster({ args, flags }: RunEffect, context: string): string[] {
  const namespace = optionIn(args, /^(?:-n|--namespace)$/);
  const isEverywhere = flags.includes('-A') || flags.includes('--all-namespaces');
  return named(
    'kube context',
    context,
    isEverywhere ? ', in all namespaces' : namespace ? `, namespace ${code(namespace)}` : '',
  );
}

function awsProfile(run: RunEffect, scene: Scene): string[] {
  const isNamed = optionIn(run.args, /^--profile$/) !== undefined;
  const key = isNamed ? '' : variableAt(run, 'AWS_ACCESS_KEY_ID', scene);
  if (key && key !== UNKNOWN) return ['Uses the AWS key that is set in the environment.'];
  const region = optionIn(run.args, /^--region$/);
  return named(
    'AWS profile',
    variableAt(run, 'AWS_PROFILE', scene) || key || 'default',
    region ? `, in ${code(region)}` : '',
  );
}

function textAt(path: string, { world }: Scene): string {
  return path.includes(UNKNOWN) ? UNKNOWN : (world.files.read?.(path)?.toString().trim() ?? '');
}

function googleProject(run: RunEffect, scene: Scene): string {
  const variable = (name: string): string => variableAt(run, `CLOUDSDK_${name}`, scene);
  const given = optionIn(run.args, /^--project(?:_id)?$/) || variable('CORE_PROJECT');
  if (given) return given;
  const change = runsBefore(run, scene).findLast(
    ({ program, operands }) =>
      program === 'gcloud' && operands[0] === 'config' && /^(?:set|configurations)$/.test(operands[1] ?? ''),
  );
  if (change) return /^(?:core\/)?project$/.test(change.operands[2] ?? '') ? (change.operands[3] ?? UNKNOWN) : UNKNOWN;
  const { home, platform } = scene.world;
  const folder = variable('CONFIG') || `${home}/${platform === 'win32' ? 'AppData/Roaming' : '.config'}/gcloud`;
  const active =
    optionIn(run.args, /^--configuration$/) ||
    variable('ACTIVE_CONFIG_NAME') ||
    textAt(`${folder}/active_config`, scene) ||
    'default';
  const settings = textAt(`${folder}/configurations/config_${active}`, scene);
  return settings === UNKNOWN ? UNKNOWN : (/^project *= *(\S+)/m.exec(settings)?.[1] ?? '');
}

function workspace(run: RunEffect, scene: Scene): string | undefined {
  if (run.operands[0] === 'workspace' || !run.folder) return undefined;
  const selection = runsBefore(run, scene).findLast(
    ({ folder, operands }) =>
      folder === run.folder && operands[0] === 'workspace' && /^(?:select|new)$/.test(operands[1] ?? ''),
  );
  const stored = variableAt(run, 'TF_DATA_DIR', scene)
    ? UNKNOWN
    : textAt(`${run.folder}/.terraform/environment`, scene);
  return variableAt(run, 'TF_WORKSPACE', scene) || selection?.operands[2] || stored || 'default';
}
