# Allows the cmdlets and Windows tools that read, filter and report. A cmdlet that has a like program is judged as that
# program: `Get-Content` as `cat`. What one of these writes or runs is an effect of its own, which needs its own allow.
version: 1
extends: [afk:read/core, afk:protect/windows]

rules:
  - id: powershell.pipeline
    action: allow
    command:
      - "{ForEach,Where,Select,Sort,Group,Measure,Compare,Tee,New}-Object *"
      - Format-{Table,List,Wide,Custom} *
      - Out-{String,Null,Host,Default,File} *
      - Write-{Error,Warning,Verbose,Debug,Information,Progress} *
      - ConvertTo-{Json,Csv,Xml,Html,Yaml} *
      - ConvertFrom-{Json,Csv,StringData,Markdown,Yaml} *
      - "{Join-String,Get-Unique,Get-Member,Add-Member,Measure-Command,New-TimeSpan,New-Guid,Get-Random,Test-Json} *"
      - "{Set-Variable,Remove-Variable,Set-StrictMode,Clear-Host,Invoke-Command,Remove-Module,Wait-Process} *"
      - "{Start,Get,Wait,Receive,Stop,Remove}-Job *"

  - id: powershell.paths
    action: allow
    command:
      - "{Test,Join,Split,Resolve,Convert}-Path *"
      - Get-{Item,ItemProperty,ItemPropertyValue,Acl,AuthenticodeSignature,PSDrive,PSProvider} *

  - id: powershell.system
    action: allow
    command:
      - Get-{Date,Process,Service,Command,Help,Module,Alias,Variable,History,Error,Host,Culture,UICulture,TimeZone,Uptime} *
      - Get-{ComputerInfo,CimInstance,WmiObject,Counter,HotFix,WinEvent,EventLog,ExecutionPolicy,Volume,Disk,Partition,PhysicalDisk} *
      - Get-{NetTCPConnection,NetUDPEndpoint,NetIPAddress,NetIPConfiguration,NetAdapter,NetRoute,NetFirewallRule,PnpDevice} *
      - Get-{ScheduledTask,ScheduledTaskInfo,InstalledModule,InstalledPSResource,PSRepository,Package,AppxPackage,LocalUser} *
      - Get-{NetIPInterface,NetConnectionProfile,DnsClientServerAddress,WindowsOptionalFeature,MpComputerStatus,Verb} *
      - "{Test-Connection,Test-NetConnection,Resolve-DnsName,Find-Module,Find-PSResource,Test-ModuleManifest} *"
    except: { command: "Get-* *", flags: [-Comp*, -CN, -CimSession] }

  - id: windows.reports
    action: allow
    command:
      - "{where,findstr,fc,comp,tasklist,systeminfo,getmac,driverquery,tracert,pathping,chcp,vswhere} *"
      - "{icacls,attrib} \"*\""
      - ipconfig {/all,/displaydns}
      - "{ipconfig,attrib}"
      - certutil /hashfile *
      - net helpmsg *
      - reg query *
      - sc {query,queryex,qc} *
      - schtasks /query *
      - netsh {interface,advfirewall,winhttp,http} * show *
      - wmic * {get,list} *
      - "{winget,choco,scoop} {list,search,show,info,outdated,status,which,--version,/v,--info} *"
      - wsl {--list,-l,--status,--version} *
      - "{pwsh,powershell} {--version,-version,-Version,-v}"
    except: { command: ["netsh * {add,set,delete,reset} *"] }

tests:
  - { tool: PowerShell, input: { command: "gci src -r | ? Length -gt 1kb | measure" }, expect: allow, rule: powershell.pipeline }
  - { tool: PowerShell, input: { command: "Test-Path dist" }, expect: allow, rule: powershell.paths }
  - { tool: PowerShell, input: { command: "get-process node" }, expect: allow, rule: powershell.system }
  - { tool: PowerShell, input: { command: "'x' | Out-File a.txt" }, expect: ask-remote }
  - { command: "tasklist | findstr /I node", expect: allow, rule: windows.reports }
