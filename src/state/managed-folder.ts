/** Where an administrator keeps the machine's policy and config. No variable moves it, since a repository can set those. */
export function managedFolder(): string {
  if (process.platform === 'darwin') return '/Library/Application Support/afk';
  return process.platform === 'win32' ? 'C:\\Program Files\\afk' : '/etc/afk';
}
