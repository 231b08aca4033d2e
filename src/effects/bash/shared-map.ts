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

  with(entries: readonly [key: string, value: Value][]): SharedMap<Value> {
    const { shared, latest } = this;
    const isWorthSharing = shared.size > SMALL && ((latest?.size ?? 0) + entries.length) ** 2 < shared.size;
    const changed = isWorthSharing ? new Map(latest) : this.toMap();
    for (const [key, value] of entries) changed.set(key, value);
    return isWorthSharing ? new SharedMap(shared, changed) : new SharedMap(changed);
  }

  /** A copy, in the order in which the keys were first set. */
  toMap(): Map<string, Value> {
    const all = new Map(this.shared);
    for (const [key, value] of this.latest ?? []) all.set(key, value);
    return all;
  }

  /** The keys whose values differ, or that only one of the two maps has. A key may come more than once. */
  *differences(other: SharedMap<Value>, same: (a: Value, b: Value) => boolean): Generator<string> {
    const maps = this.shared === other.shared ? [] : [this.shared, other.shared];
    for (const map of [this.latest, other.latest, ...maps]) {
      for (const key of map?.keys() ?? []) {
        const a = this.get(key);
        const b = other.get(key);
        if (a !== b && (a === undefined || b === undefined || !same(a, b))) yield key;
      }
    }
  }

  equals(other: SharedMap<Value>, same: (a: Value, b: Value) => boolean): boolean {
    return this === other || this.differences(other, same).next().done === true;
  }
}
