import { join } from 'node:path';
import { condaPackage } from '../support/conda-package.ts';

/** The pinned PowerShell, and the variables that it needs. They also keep it off the network. */
export function installPwsh() {
  const folder = condaPackage('powershell', '7.6.6');
  const env = {
    DOTNET_ROOT: join(folder, 'lib', 'dotnet'),
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  };
  return { pwsh: join(folder, 'powershell', 'pwsh'), env };
}
