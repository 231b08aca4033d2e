/** A function that works out its result once for each key. Past `most` keys it starts afresh. */
export function remembered<Key, Value>(compute: (key: Key) => Value, most = 20_000): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined && !known.has(key)) {
      if (known.size >= most) known.clear();
      value = compute(key);
      known.set(key, value);
    }
    return value as Value;
  };
}

/** A function that works out its result once for each object, and forgets it with the object. */
export function rememberedFor<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  let known: WeakMap<Key, Value> | undefined;
  return (key) => {
    known ??= new WeakMap();
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}
