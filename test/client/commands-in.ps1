# Prints the names of the commands that PowerShell's own parser finds in each text, and whether it is valid.
# The texts are only parsed. Then it prints the aliases, and the parameters of the cmdlets that it is given.
param($File)
$given = Get-Content -LiteralPath $File -Raw | ConvertFrom-Json
$isCommand = { $args[0] -is [System.Management.Automation.Language.CommandAst] }
$found = foreach ($text in $given.texts) {
  $errors = $null
  $tree = [System.Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$errors)
  $commands = foreach ($command in $tree.FindAll($isCommand, $true)) {
    $name = $command.CommandElements[0]
    if ($name -is [System.Management.Automation.Language.StringConstantExpressionAst]) { $name.Value } else { '' }
  }
  @{ isValid = $errors.Count -eq 0; commands = @($commands) }
}
$aliases = @{}
foreach ($alias in Get-Alias) { $aliases[$alias.Name] = $alias.Definition }
$parameters = @{}
foreach ($name in $given.cmdlets) {
  $parameters[$name] = @(foreach ($each in (Get-Command $name).Parameters.Values) {
    @{ name = $each.Name; aliases = @($each.Aliases); isSwitch = $each.SwitchParameter }
  })
}
@{ found = @($found); aliases = $aliases; parameters = $parameters } | ConvertTo-Json -Depth 6 -Compress -EscapeHandling EscapeNonAscii
