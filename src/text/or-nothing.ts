/** What `work` returns, or undefined if it throws. It is for where a failure only means that nothing is known. */
export function orNothing<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
