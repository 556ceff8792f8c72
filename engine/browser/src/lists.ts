// Small operations on lists.

type Measure<T> = (item: T, at: number) => number;

export const sum = <T>(items: T[], measure: Measure<T>): number =>
  items.reduce((total, item, at) => total + measure(item, at), 0);

export const max = <T>(items: T[], measure: Measure<T>, least = -Infinity): number =>
  items.reduce((most, item, at) => Math.max(most, measure(item, at)), least);

export const all = <T, U>(items: T[], map: (item: T) => Promise<U>): Promise<U[]> =>
  Promise.all(items.map(map));

/** The value under a key, which is made if it is not there yet. */
export function ensure<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as V;
}

/** The position of the last item that has begun, given that the first has. */
export function lastBegun<T>(items: T[], hasBegun: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (hasBegun(items[middle] as T)) low = middle;
    else high = middle;
  }
  return low;
}
