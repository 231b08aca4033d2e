export function addToGroup<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  groups.get(key)?.push(value) ?? groups.set(key, [value]);
}
