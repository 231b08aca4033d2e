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
