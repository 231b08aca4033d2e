import { wordSet } from '../../../text/word-set.ts';

/** How a cmdlet takes its arguments. `A|B` gives a parameter's aliases, and `!` marks a switch. */
export interface Signature {
  positional: string;
  named: string;
}

const LITERAL = 'LiteralPath|PSPath|LP';
const ITEM = `${LITERAL} Filter Include Exclude Force! Credential`;
const CONTENT = `${ITEM} PassThru! NoNewline! Encoding AsByteStream! Stream`;
const WEB = `Method CustomMethod|CM Body Form InFile OutFile Headers ContentType UserAgent Proxy NoProxy! Credential Token
  Authentication UseBasicParsing! UseDefaultCredentials! SkipCertificateCheck! SkipHttpErrorCheck! SkipHeaderValidation!
  ConnectionTimeoutSeconds|TimeoutSec OperationTimeoutSeconds MaximumRedirection MaximumRetryCount RetryIntervalSec
  WebSession SessionVariable|SV HttpVersion SslProtocol DisableKeepAlive! AllowInsecureRedirect! PassThru! Resume!`;

const signature = (positional: string, named = ''): Signature => ({ positional, named });

/** The cmdlets whose arguments matter. A parameter that is not listed makes the command opaque. */
export const SIGNATURES = {
  'Get-ChildItem': signature(
    'Path Filter',
    `${LITERAL} Include Exclude Force! Recurse|s|r! Depth Name! Attributes FollowSymlink! Directory|ad! File|af! Hidden|ah|h! ReadOnly|ar! System|as!`,
  ),
  'Get-Item': signature('Path', `${ITEM} Stream`),
  'Resolve-Path': signature('Path', `${LITERAL} Relative! Force!`),
  'Convert-Path': signature('Path', `${LITERAL} Force!`),
  'Get-Content': signature(
    'Path',
    `${ITEM} ReadCount TotalCount|First|Head Tail|Last Delimiter Wait! Raw! Encoding AsByteStream! Stream`,
  ),
  'Select-String': signature(
    'Pattern Path',
    `${LITERAL} InputObject Culture Raw! SimpleMatch! CaseSensitive! Quiet! List! NoEmphasis! Include Exclude NotMatch! AllMatches! Encoding Context`,
  ),
  'Get-FileHash': signature('Path Algorithm', `${LITERAL} InputStream`),
  'Format-Hex': signature('Path', `${LITERAL} InputObject Encoding Count Offset Raw!`),
  'Import-Csv': signature('Path Delimiter', `${LITERAL} UseCulture! Header Encoding`),
  'Import-Clixml': signature('Path', `${LITERAL} IncludeTotalCount! Skip First`),
  'Import-PowerShellDataFile': signature('Path', `${LITERAL} SkipLimitCheck!`),
  'Select-Xml': signature('XPath Path', `${LITERAL} Xml|Node Content Namespace`),
  'Set-Content': signature('Path Value', CONTENT),
  'Add-Content': signature('Path Value', CONTENT),
  'Clear-Content': signature('Path', `${ITEM} Stream`),
  'Out-File': signature(
    'FilePath|Path Encoding',
    `${LITERAL} Append! Force! NoClobber|NoOverwrite! Width NoNewline! InputObject`,
  ),
  'Tee-Object': signature('FilePath|Path', `${LITERAL} InputObject Append! Encoding Variable`),
  'Export-Csv': signature(
    'Path Delimiter',
    `${LITERAL} InputObject Force! NoClobber|NoOverwrite! Encoding Append! UseCulture! NoTypeInformation|NTI! UseQuotes|UQ NoHeader!`,
  ),
  'Export-Clixml': signature('Path', `${LITERAL} Depth InputObject Force! NoClobber|NoOverwrite! Encoding`),
  'New-Item': signature('Path', 'Name ItemType|Type Value|Target Force! Credential'),
  mkdir: signature('Path', 'Name Force!'),
  'Remove-Item': signature('Path', `${ITEM} Recurse! Stream`),
  'Copy-Item': signature('Path Destination', `${ITEM} Container! Recurse! PassThru!`),
  'Move-Item': signature('Path Destination', `${ITEM} PassThru!`),
  'Rename-Item': signature('Path NewName', `${LITERAL} Force! PassThru! Credential`),
  'Set-Item': signature('Path Value', `${ITEM} PassThru!`),
  'Compress-Archive': signature('Path DestinationPath', 'LiteralPath|PSPath CompressionLevel Update! Force! PassThru!'),
  'Expand-Archive': signature('Path DestinationPath', 'LiteralPath|PSPath Force! PassThru!'),
  'Set-Location': signature('Path', `${LITERAL} PassThru!`),
  'Push-Location': signature('Path', `${LITERAL} PassThru!`),
  'Pop-Location': signature('', 'PassThru!'),
  'Join-Path': signature('Path|PSPath ChildPath ...AdditionalChildPath', 'Resolve!'),
  'Split-Path': signature(
    'Path',
    `${LITERAL} Qualifier! NoQualifier! Parent! Leaf! LeafBase! Extension! Resolve! IsAbsolute!`,
  ),
  'Invoke-WebRequest': signature('Uri', WEB),
  'Invoke-RestMethod': signature('Uri', `${WEB} ResponseHeadersVariable|RHV StatusCodeVariable FollowRelLink|FL!`),
  'Start-Process': signature(
    'FilePath|PSPath|Path ArgumentList|Args',
    `Credential|RunAs WorkingDirectory NoNewWindow|nnw! PassThru! Verb WindowStyle Wait! RedirectStandardError|RSE
    RedirectStandardInput|RSI RedirectStandardOutput|RSO`,
  ),
  'Stop-Process': signature('Id', 'Name|ProcessName InputObject PassThru! Force!'),
  'ForEach-Object': signature(
    'Process ...RemainingScripts',
    'Begin End InputObject MemberName ArgumentList|Args Parallel ThrottleLimit TimeoutSeconds AsJob!',
  ),
  'Invoke-Command': signature('ScriptBlock|Command', 'ArgumentList|Args NoNewScope! InputObject'),
  'Start-Job': signature('ScriptBlock|Command', 'ArgumentList|Args Name WorkingDirectory InputObject'),
  'Invoke-Expression': signature('Command'),
  'Import-Module': signature(
    'Name',
    'Force! Global! PassThru! MinimumVersion|Version MaximumVersion RequiredVersion DisableNameChecking! Scope',
  ),
  'Set-Variable': signature('Name Value', 'Scope Option Force! PassThru!'),
  'New-Object': signature('TypeName ...ArgumentList|Args', 'Property'),
} satisfies Record<string, Signature>;

export type BoundCmdlet = keyof typeof SIGNATURES;

export const COMMON_PARAMETERS = `Verbose|vb! Debug|db! WhatIf|wi! Confirm|cf! ErrorAction|ea WarningAction|wa InformationAction|infa
  ProgressAction|proga ErrorVariable|ev WarningVariable|wv InformationVariable|iv OutVariable|ov OutBuffer|ob PipelineVariable|pv`;

/** Each line is a command and its aliases, those of Windows and of Windows PowerShell 5.1 included. */
const ALIASES = `
  Add-Content ac; Clear-Content clc; Clear-History clhy; Clear-Host cls clear; Clear-Item cli; Clear-ItemProperty clp;
  Clear-Variable clv; Compare-Object compare diff; Convert-Path cvpa; Copy-Item copy cp cpi; Copy-ItemProperty cpp;
  Enter-PSSession etsn; Export-Alias epal; Export-Csv epcsv; ForEach-Object % foreach; Format-Custom fc; Format-Hex fhx;
  Format-List fl; Format-Table ft; Format-Wide fw; Get-Alias gal; Get-ChildItem dir gci ls; Get-CimInstance gcim;
  Get-Clipboard gcb; Get-Command gcm; Get-ComputerInfo gin; Get-Content cat gc type; Get-Error gerr; Get-Help help man;
  Get-History ghy h history; Get-Item gi; Get-ItemProperty gp; Get-ItemPropertyValue gpv; Get-Job gjb; Get-Location gl pwd;
  Get-Member gm; Get-Module gmo; Get-Process gps ps; Get-PSDrive gdr; Get-Service gsv; Get-TimeZone gtz; Get-Unique gu;
  Get-Variable gv; Get-WmiObject gwmi; Group-Object group; Import-Alias ipal; Import-Csv ipcsv; Import-Module ipmo;
  Invoke-CimMethod icim; Invoke-Command icm; Invoke-Expression iex; Invoke-History ihy r; Invoke-Item ii;
  Invoke-RestMethod irm; Invoke-WebRequest iwr curl wget; Invoke-WmiMethod iwmi; Measure-Object measure; mkdir md;
  Move-Item mi move mv; Move-ItemProperty mp; New-Alias nal; New-Item ni; New-Module nmo; New-PSDrive ndr; New-PSSession nsn;
  New-Variable nv; Out-Host oh; Pop-Location popd; Push-Location pushd; Receive-Job rcjb; Remove-Item del erase rd ri rm rmdir;
  Remove-ItemProperty rp; Remove-Job rjb; Remove-Module rmo; Remove-Variable rv; Rename-Item ren rni; Rename-ItemProperty rnp;
  Resolve-Path rvpa; Select-Object select; Select-String sls; Set-Alias sal; Set-Clipboard scb; Set-Content sc; Set-Item si;
  Set-ItemProperty sp; Set-Location cd chdir sl; Set-Variable set sv; Sort-Object sort; Start-Job sajb; Start-Process saps start;
  Start-Service sasv; Start-Sleep sleep; Stop-Job spjb; Stop-Process kill spps; Stop-Service spsv; Tee-Object tee;
  Test-NetConnection tnc; Wait-Job wjb; Where-Object ? where; Write-Output echo write`
  .split(';')
  .map((line) => line.trim().split(' '));

/** On Linux and macOS these are programs, and so is `sc` from PowerShell 7 on. */
export const ALSO_PROGRAMS = wordSet('ls cat rm rmdir cp mv mkdir ps kill sort tee diff man curl wget sc');

/** A name of this shape is matched in any letter case, whether or not afk knows the command. */
const VERB_NOUN =
  /^(?:add|clear|compare|connect|convert(?:to|from)?|copy|debug|disable|disconnect|dismount|enable|enter|export|find|format|get|grant|group|import|initialize|install|invoke|join|measure|mount|move|new|optimize|out|publish|read|receive|register|remove|rename|repair|reset|resize|resolve|restart|restore|revoke|save|search|select|send|set|show|sort|start|stop|suspend|test|unblock|uninstall|unregister|update|wait|where|write)-[a-z\d]+$/;

const BY_NAME = new Map<string, string[]>(Object.keys(SIGNATURES).map((name) => [name.toLowerCase(), [name]]));
for (const names of ALIASES) for (const name of names) BY_NAME.set(name.toLowerCase(), names);

/** A cmdlet's own name, then its aliases. */
export function namesOf(typed: string): string[] | undefined {
  const name = typed.toLowerCase();
  return BY_NAME.get(name) ?? (name.includes('-') && VERB_NOUN.test(name) ? [typed] : undefined);
}
