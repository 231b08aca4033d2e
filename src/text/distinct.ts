/** Each value once, compared as JSON. */
export function distinct<T>(all: T[]): T[] {
  return [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
}
