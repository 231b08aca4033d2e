export type Platform = 'linux' | 'darwin' | 'win32';

/** All that a call's effects depend on besides the call. Paths are canonical. */
export interface World {
  platform: Platform;
  home: string;
  /** The repository's root, or the start folder outside a repository. */
  root: string;
  cwd: string;
  files: FileSystem;
}

/** None of these throws. */
export interface FileSystem {
  /** Follows links as far as the path exists, and appends the rest. */
  realPath(path: string): string;
  kindOf(path: string): 'file' | 'folder' | undefined;
  /** The names in a folder; none if it cannot be listed. */
  list(folder: string): string[];
}
