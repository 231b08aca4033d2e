const WIDTH = 30;
const QUIET_FOR = 500;
const REDRAW_EVERY = 100;

/** Anything above nothing shows. */
export function bar(share: number): string {
  return '█'.repeat(Math.floor(share * WIDTH)) + (share > 0 && share * WIDTH < 1 ? '▏' : '');
}

/** Shows a bar on a terminal's stderr while `work` takes long. */
export async function withProgress<T>(work: (progress?: (share: number) => void) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY) return work();
  let due = performance.now() + QUIET_FOR;
  try {
    return await work((share) => {
      if (performance.now() < due) return;
      due = performance.now() + REDRAW_EVERY;
      const done = Math.min(share, 1);
      process.stderr.write(`\rreading ${bar(done).padEnd(WIDTH, '░')} ${Math.floor(done * 100)}%`);
    });
  } finally {
    process.stderr.write('\r\x1b[K');
  }
}
