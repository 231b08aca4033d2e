# Asks before cmdlets and Windows tools change the machine, its packages or another machine, or show stored secrets.
version: 1

rules:
  - id: windows.disks
    action: deny
    command: ["{Format-Volume,Clear-Disk,Initialize-Disk,Remove-Partition} *", "{format,format.com} *: *", "{format,format.com} /*/ *"]
    reason: This would erase a disk.

  - id: windows.settings
    action: ask-remote
    command:
      - "{Set,New,Remove,Rename,Clear,Copy,Move}-ItemProperty *"
      - "{Start,Stop,Restart,Suspend,Set,New,Remove}-Service *"
      - "{Register,Unregister,Set,Start,Stop,Enable,Disable}-Scheduled{Task,Job} *"
      - "{Stop,Restart,Rename,Add,Remove}-Computer *"
      - "{New,Set,Remove,Add,Enable,Disable,Restart}-{Net*,Local*,Mp*,Windows*,PSRemoting,Smb*,VM*,DnsClient*} *"
      - "{Set-ExecutionPolicy,Set-Acl,Set-Date,Set-TimeZone,Clear-RecycleBin,Clear-EventLog,Unblock-File,Import-*Certificate} *"
      - "{Invoke-CimMethod,Invoke-WmiMethod,Remove-CimInstance,Remove-WmiObject,Set-CimInstance} *"
      - "{regedit,regsvr32,takeown,cacls,cipher,diskpart,bcdedit,vssadmin,wbadmin,dism,sfc,chkdsk,fsutil,runas,gsudo,logoff,tskill} *"
      - reg {import,restore,load,unload,copy} *
      - sc {create,delete,config,start,stop,pause,failure,sdset} *
      - net {user,localgroup,share,use,start,stop,accounts} *
      - netsh * {add,set,delete,reset} *
      - wmic * {call,delete,set,create} *
      - wevtutil {cl,clear-log} *
      - ipconfig {/release*,/renew*,/flushdns,/registerdns} *
      - icacls * {/grant*,/deny,/remove*,/reset,/setowner,/inheritance*,/restore,/setintegritylevel} *
      - certutil * {/addstore,/delstore,/importpfx} *
      - wsl {--unregister,--shutdown,--terminate,-t,--install,--import,--update} *
    except: { command: ["Set-ExecutionPolicy -Scope Process *", "Set-ExecutionPolicy * -Scope Process *"] }
    reason: This changes the machine's services or settings, which outlast the project.
    risk: It changes this machine's services or settings.

  - id: windows.packages
    action: ask-remote
    command:
      - "{Install,Uninstall,Update,Save,Publish}-{Module,Script,Package,PackageProvider,PSResource} *"
      - "{Add,Remove}-AppxPackage *"
      - "{Register,Set}-{PSRepository,PSResourceRepository,PackageSource} *"
      - msiexec *
      - winget {import,configure,repair,rm} *
      - "{winget,choco,scoop} {source,bucket,pin} {add,remove,rm,reset} *"
      - choco push *
    reason: This installs, removes or publishes software beyond the project.
    risk: It installs, removes or publishes software beyond the project.

  - id: windows.remote
    action: ask-remote
    command:
      - "{Enter-PSSession,New-PSSession,New-CimSession,Send-MailMessage,Start-BitsTransfer,Invoke-Sqlcmd} *"
      - "{New,Set,Remove,Start,Stop,Restart,Update,Publish,Add}-{Az*,ADUser,ADGroup*,ADComputer,Mg*} *"
      - "{bitsadmin,psexec,winrs} *"
      - certutil * /urlcache *
    reason: This reaches another machine, a cloud account or a database.
    risk: It reaches another machine, a cloud account or a database.

  - id: windows.hidden-code
    action: ask-remote
    command: "{mshta,rundll32,wscript,cscript,forfiles,Invoke-Item} *"
    reason: This runs code that afk cannot check. Run the commands themselves, one by one.
    risk: It runs code that afk cannot check. Read it before you approve.

  - id: windows.secrets
    action: ask-remote
    command:
      - "{Get-Secret,Get-StoredCredential,Get-Credential,Get-Clipboard,ConvertFrom-SecureString,Export-PfxCertificate} *"
      - "{Get-AzAccessToken,Get-AzKeyVaultSecret,Get-SECSecretValue,cmdkey,vaultcmd} *"
      - "{Get-ItemProperty,Get-ItemPropertyValue,Get-Item} *environment* *"
      - reg {save,export} *
      - reg query {*environment*,*winlogon*,*\\sam*,*\\security*} *
      - netsh * key=clear *
    reason: This may print a stored secret.
    risk: It may print a stored secret, which then goes to the model's provider.

tests:
  - { tool: PowerShell, input: { command: "Format-Volume -DriveLetter D" }, expect: deny, rule: windows.disks }
  - { tool: PowerShell, input: { command: "stop-service Spooler" }, expect: ask-remote, rule: windows.settings }
  - { tool: PowerShell, input: { command: "Install-Module Pester" }, expect: ask-remote, rule: windows.packages }
  - { tool: PowerShell, input: { command: "Enter-PSSession web" }, expect: ask-remote, rule: windows.remote }
  - { command: mshta a.hta, expect: ask-remote, rule: windows.hidden-code }
  - { command: cmdkey /list, expect: ask-remote, rule: windows.secrets }
