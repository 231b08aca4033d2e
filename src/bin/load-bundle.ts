import { join } from 'node:path';

interface Bundle {
  main(args: string[]): Promise<void>;
}

export function loadBundle(name: string): Bundle {
  return require(join(import.meta.dirname, name));
}
