// Small operations on lists.

type Measure<T> = (item: T, at: number) => number;

const REMEMBERED = 16384;

export function sum<T>(items: T[], measure: Measure<T>): number {
  let total = 0;
  for (let at = 0; at < items.length; at++) total += measure(items[at] as T, at);
  return total;
}

export function max<T>(items: T[], measure: (item: T) => number, least = -Infinity): number {
  let most = least;
  for (const item of items) most = Math.max(most, measure(item));
  return most;
}

export const all = <T, U>(items: T[], map: (item: T) => Promise<U>): Promise<U[]> =>
  Promise.all(items.map(map));

/** The value under a key, which is made if it is not there yet. */
export function ensure<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}

/** Keeps what is worked out for an owner and a key, since the next keystroke asks again. */
export function memo<V>(most = REMEMBERED): (owner: object, key: string, make: () => V) => V {
  const byOwner = new WeakMap<object, Map<string, V>>();
  return (owner, key, make) => {
    let known = byOwner.get(owner);
    if (!known || known.size > most) {
      known = new Map();
      byOwner.set(owner, known);
    }
    return ensure(known, key, make);
  };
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
