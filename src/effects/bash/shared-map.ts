/** Up to this size, a map is simply copied. */
const SMALL = 64;

/**
 * A map that is never changed in place. Its versions share all but their latest entries, so that a line with thousands
 * of assignments does not copy every variable for each of them.
 */
export class SharedMap<Value> {
  constructor(
    private readonly shared: ReadonlyMap<string, Value> = new Map(),
    private readonly latest?: ReadonlyMap<string, Value>,
  ) {}

  get(key: string): Value | undefined {
    return this.latest?.get(key) ?? this.shared.get(key);
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  with(key: string, value: Value): SharedMap<Value> {
    const { shared, latest } = this;
    const isWorthSharing = shared.size > SMALL && (latest?.size ?? 0) ** 2 < shared.size;
    if (isWorthSharing) return new SharedMap(shared, new Map(latest).set(key, value));
    return new SharedMap(this.toMap().set(key, value));
  }

  /** In the order in which the keys were first set. */
  forEach(visit: (value: Value, key: string) => void): void {
    const { shared, latest } = this;
    shared.forEach((value, key) => void visit(latest?.get(key) ?? value, key));
    latest?.forEach((value, key) => void (shared.has(key) || visit(value, key)));
  }

  toMap(): Map<string, Value> {
    const all = new Map<string, Value>();
    this.forEach((value, key) => void all.set(key, value));
    return all;
  }

  equals(other: SharedMap<Value>, same: (a: Value, b: Value) => boolean): boolean {
    if (this === other) return true;
    const isSameIn = (map: ReadonlyMap<string, Value> | undefined): boolean => {
      for (const key of map?.keys() ?? []) {
        const [a, b] = [this.get(key), other.get(key)];
        if (a !== b && (a === undefined || b === undefined || !same(a, b))) return false;
      }
      return true;
    };
    if (!isSameIn(this.latest) || !isSameIn(other.latest)) return false;
    return this.shared === other.shared || (isSameIn(this.shared) && isSameIn(other.shared));
  }
}
