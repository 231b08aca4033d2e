import { posix } from 'node:path';
import { UNKNOWN } from '../../../core/effect.ts';
import { ANYWHERE_BELOW } from '../../bash/listener.ts';
import { kindOf, recordRedirect, resolvePath } from '../../file-effects.ts';
import { nativePath } from '../../paths.ts';
import type { Site } from '../../trace.ts';
import { matchesOf, pathsOf, providerOf, slashed } from '../locate.ts';
import { asText, type Item, type Items, someOf, unknown } from '../value.ts';
import type { BoundCmdlet } from './catalogue.ts';
import { type CmdletCall, recordAs, recordEverywhere, recordItself, textOfArgument } from './cmdlet-call.ts';

type FileCmdlet = (call: CmdletCall, site: Site) => Items;

const ONLY_READS = /^(?:Get|Resolve|Convert|Select|Import|Format)-/;

function givenPaths({ bound }: CmdletCall): Items | undefined {
  const given = bound.get('Path') ?? bound.get('FilePath') ?? bound.get('LiteralPath');
  return given?.map((item) => (item.block ? { text: UNKNOWN } : item));
}

/** The paths that are named, or else those that the pipeline brings. */
function targets(call: CmdletCall, site: Site, otherwise: Items | undefined = call.input): Item[] {
  const filters = filtersOf(call);
  const given = (givenPaths(call) ?? otherwise ?? []).flatMap((item) => {
    const folder = /^(.*[\\/]|)\*$/s.exec(item.text)?.[1];
    return folder === undefined || filters.length === 0 ? item : filters.map((filter) => ({ text: folder + filter }));
  });
  return pathsOf(given, site, call.bound.has('LiteralPath'));
}

function filtersOf({ bound }: CmdletCall): string[] {
  return (bound.get('Include') ?? bound.get('Filter') ?? []).map(({ text }) => text);
}

function listed(items: Item[], { cwd, trace }: Site, as: Item['listed'] = 'file'): Items {
  const whole = (path: string): string => nativePath(resolvePath(path, cwd, trace), trace.world.platform);
  return items.map(({ text, glob }) => ({ text: whole(text), listed: as, glob: glob && whole(glob) }));
}

/** Patterns that cover all that `-Recurse` finds. A last segment that is no folder is a name to look for. */
function foundBelow(call: CmdletCall, site: Site): Item[] {
  const filters = filtersOf(call);
  return (givenPaths(call) ?? call.input ?? [{ text: '.' }]).flatMap(({ text }) => {
    const path = slashed(text, site).replace(/(?<=.)\/+$/, '');
    const isName = /[*?]/.test(posix.basename(path)) || kindOf(path, site) === 'file';
    const own = isName ? posix.basename(path) : '*';
    const names = own === '*' && filters.length > 0 ? filters : [own];
    return matchesOf(isName ? posix.dirname(path) : path, site).flatMap((folder) =>
      names.map((name) => ({ text: folder.text + ANYWHERE_BELOW + name.replace(/^\*\.\*$/, '*') })),
    );
  });
}

function list(call: CmdletCall, site: Site): Items {
  const { bound, input } = call;
  const isDeep = bound.has('Recurse') || bound.has('Depth');
  const paths = targets(call, site, input ?? [{ text: '.' }]);
  recordAs(call, ['ls', ...(isDeep ? ['-R'] : []), ...paths], site);
  const filters = filtersOf(call);
  const inside = (path: Item): Item[] => {
    const kind = kindOf(path.text, site);
    if (path.glob || kind === 'file' || (!kind && /[^./]\.\w+$/.test(path.text))) return [path];
    return (filters.length > 0 ? filters : ['*']).flatMap((filter) => matchesOf(`${path.text}/${filter}`, site));
  };
  const unwanted = bound.has('File') ? 'folder' : bound.has('Directory') ? 'file' : 'none';
  const found = isDeep ? foundBelow(call, site) : paths.flatMap(inside);
  const wanted = found.filter(({ text }) => kindOf(text, site) !== unwanted);
  return bound.has('Name') ? unknown() : listed(wanted, site);
}

const describe: FileCmdlet = (call, site) => {
  recordItself(call, site);
  if (call.bound.has('Relative')) return unknown();
  return listed(targets(call, site), site, call.name === 'Convert-Path' ? 'path' : 'file');
};

/** `filesOnly`: what the pipeline brings is text to work on, unless it is a file's object. */
function reading(program: string, filesOnly = false): FileCmdlet {
  return (call, site) => {
    const piped = call.bound.get('InputObject') ?? call.input;
    const files = targets(call, site, filesOnly ? (piped ?? []).filter((item) => item.listed === 'file') : piped);
    recordAs(call, [program, ...(program === 'grep' ? grepOptions(call) : []), ...files], site);
    return unknown();
  };
}

/** The parameters of `Select-String`, as grep takes them. */
function grepOptions({ bound }: CmdletCall): string[] {
  const valuesOf = (name: string, flag: string): string[] => bound.get(name)?.flatMap(({ text }) => [flag, text]) ?? [];
  return [
    bound.has('SimpleMatch') ? '-F' : '-P',
    ...(bound.has('CaseSensitive') ? [] : ['-i']),
    ...(bound.has('NotMatch') ? ['-v'] : []),
    ...(bound.has('Quiet') ? ['-q'] : []),
    ...valuesOf('Context', '-C'),
    ...valuesOf('Pattern', '-e'),
  ];
}

function writeText(call: CmdletCall, files: Item[], text: string, site: Site): void {
  const appends = call.name === 'Add-Content' || call.bound.has('Append');
  const caused = recordItself(call, site);
  for (const { text: path } of files) {
    recordRedirect({ ...caused, source: call.source, kind: 'write', path, text, appends }, caused);
  }
}

const write: FileCmdlet = (call, site) => {
  const { bound, name, input, shell } = call;
  const content = bound.get('Value') ?? bound.get('InputObject') ?? input ?? [];
  const text = name === 'Clear-Content' ? '' : name.startsWith('Export') ? UNKNOWN : `${asText(content, '\n')}\n`;
  const variable = textOfArgument(call, 'Variable');
  if (variable) shell.set(variable.toLowerCase(), unknown());
  writeText(call, targets(call, site, name.endsWith('-Content') ? input : []), text, site);
  return name === 'Tee-Object' ? content : bound.has('PassThru') ? unknown() : [];
};

const create: FileCmdlet = (call, site) => {
  const { bound, input } = call;
  const type = call.name === 'mkdir' ? 'd' : (textOfArgument(call, 'ItemType') ?? 'f').toLowerCase();
  const name = textOfArgument(call, 'Name');
  const given = givenPaths(call) ?? (name ? [{ text: '.' }] : (input ?? []));
  const paths = pathsOf(name ? given.map(({ text }) => ({ text: `${text}/${name}` })) : given, site, true);
  const content = bound.get('Value') ?? input;
  if (/^[dc]/.test(type)) recordAs(call, ['mkdir', '-p', ...paths], site);
  else if (!type.startsWith('f')) {
    for (const path of paths) recordAs(call, ['ln', '-s', ...pathsOf(content ?? unknown(), site), path], site);
  } else if (content || bound.has('Force')) writeText(call, paths, asText(content ?? [], '\n'), site);
  else recordAs(call, ['touch', ...paths], site);
  return listed(paths, site);
};

function switches({ bound }: CmdletCall): string[] {
  return [...(bound.has('Recurse') ? ['-r'] : []), ...(bound.has('Force') ? ['-f'] : [])];
}

const remove: FileCmdlet = (call, site) => {
  const searches = call.bound.has('Recurse') && filtersOf(call).length > 0;
  recordAs(call, ['rm', ...switches(call), ...(searches ? foundBelow(call, site) : targets(call, site))], site);
  return [];
};

function transfer(program: 'cp' | 'mv'): FileCmdlet {
  return (call, site) => {
    const destination = slashed(textOfArgument(call, 'Destination') ?? '.', site);
    recordAs(call, [program, ...switches(call), ...targets(call, site), ...matchesOf(destination, site)], site);
    return call.bound.has('PassThru') ? unknown() : [];
  };
}

const rename: FileCmdlet = (call, site) => {
  const name = posix.basename(slashed(textOfArgument(call, 'NewName') ?? UNKNOWN, site));
  for (const path of targets(call, site))
    recordAs(call, ['mv', path, posix.join(posix.dirname(path.text), name)], site);
  return call.bound.has('PassThru') ? unknown() : [];
};

const archive: FileCmdlet = (call, site) => {
  const [destination, paths] = [slashed(textOfArgument(call, 'DestinationPath') ?? '.', site), targets(call, site)];
  const packs = call.name === 'Compress-Archive';
  recordAs(call, packs ? ['zip', '-r', destination, ...paths] : ['unzip', ...paths, '-d', destination], site);
  return unknown();
};

const FILE_CMDLETS: Partial<Record<BoundCmdlet, FileCmdlet>> = {
  'Get-ChildItem': list,
  'Get-Item': describe,
  'Resolve-Path': describe,
  'Convert-Path': describe,
  'Get-Content': reading('cat'),
  'Import-Csv': reading('cat'),
  'Import-Clixml': reading('cat'),
  'Import-PowerShellDataFile': reading('cat'),
  'Select-Xml': reading('cat', true),
  'Select-String': reading('grep', true),
  'Format-Hex': reading('xxd', true),
  'Get-FileHash': reading('sha256sum'),
  'Set-Content': write,
  'Add-Content': write,
  'Clear-Content': write,
  'Set-Item': write,
  'Out-File': write,
  'Tee-Object': write,
  'Export-Csv': write,
  'Export-Clixml': write,
  'New-Item': create,
  mkdir: create,
  'Remove-Item': remove,
  'Copy-Item': transfer('cp'),
  'Move-Item': transfer('mv'),
  'Rename-Item': rename,
  'Compress-Archive': archive,
  'Expand-Archive': archive,
};

/** Undefined for a cmdlet that does not work on files. */
export function runFileCmdlet(call: CmdletCall): Items | undefined {
  const run = FILE_CMDLETS[call.name as BoundCmdlet];
  if (!run) return undefined;
  const takesPipedPaths = /-(?:\w*Item|Content)$/.test(call.name) && call.name !== 'Set-Content';
  const named = [
    ...(givenPaths(call) ?? (takesPipedPaths ? call.input : []) ?? []),
    ...(call.bound.get('Destination') ?? []),
  ];
  const others = named.filter(({ text }) => providerOf(text));
  for (const { text } of others) runOnOtherDrive(call, text, others.length === named.length);
  if (others.length > 0 && others.length === named.length) return unknown();
  const outputs = call.shell.sites(call.source).map((site) => run(call, site));
  return outputs.length === 1 ? outputs[0] : someOf(outputs.flat());
}

/** The same cmdlets work on the environment, the registry, and the shell's own functions and aliases. */
function runOnOtherDrive(call: CmdletCall, path: string, isAlone: boolean): void {
  const { shell, source, name } = call;
  const drive = providerOf(path) ?? '';
  const key = path.replace(/^[^:]*:+[\\/]?/, '');
  const [reads, removes] = [ONLY_READS.test(name), name === 'Remove-Item'];
  if (/^(?:env|environment)$/.test(drive) && reads) {
    shell.showsVariable(key.replace(/^\*$/, '').replace(/[*?]/g, UNKNOWN), source);
    recordEverywhere(call, ['true']);
  } else if (drive === 'env' && /^\w+$/.test(key) && /^(?:Remove|Set|New)-/.test(name)) {
    shell.set(`env:${key.toLowerCase()}`, removes ? [] : (call.bound.get('Value') ?? unknown()));
    recordEverywhere(call, ['true']);
  } else if (/^(?:hk\w+|registry)$/.test(drive)) {
    recordEverywhere(call, ['reg', reads ? 'query' : removes ? 'delete' : 'add', path.toLowerCase()]);
  } else if (reads && isAlone && /^(?:cert|function|alias|variable)$/.test(drive)) recordEverywhere(call, ['true']);
  else {
    recordEverywhere(call);
    shell.opaque(source, `it works on the drive \`${drive}:\`, which holds no files that afk knows`);
  }
}
