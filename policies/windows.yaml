# PowerShell and Windows: editing files in the project and the temp folder, starting programs, Pester and PSScriptAnalyzer.
version: 1
extends: [afk:read/windows, afk:core]

rules:
  - id: powershell.edit
    action: allow
    command:
      - "{Set-Content,Add-Content,Clear-Content,New-Item,Export-Csv,Export-Clixml,New-TemporaryFile} *"
      - "{robocopy,xcopy} *"

  # The program that it starts needs an allow of its own.
  - id: powershell.start
    action: allow
    command: Start-Process *

  - id: powershell.tools
    action: allow
    command:
      - "{Invoke-Pester,New-PesterConfiguration,Invoke-ScriptAnalyzer,Invoke-Formatter} *"
      - Set-ExecutionPolicy -Scope Process *
      - Set-ExecutionPolicy * -Scope Process *
      - Activate

tests:
  - { tool: PowerShell, input: { command: "Set-Content a.txt hello" }, expect: allow, rule: powershell.edit }
  - { tool: PowerShell, input: { command: "Start-Process ls -Wait" }, expect: allow, rule: powershell.start }
  - { tool: PowerShell, input: { command: "Invoke-Pester tests" }, expect: allow, rule: powershell.tools }
  - { tool: PowerShell, input: { command: "Set-Content ~/a.txt hello" }, expect: ask-remote, rule: files.outside }
