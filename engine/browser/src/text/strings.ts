// Python's view of a string, where JavaScript's differs: code points, and what a space is.

// biome-ignore lint/suspicious/noControlCharactersInRegex: Python splits at these.
export const PIECE = /(?:[^\s\x1c-\x1f\x85]|\ufeff)+/g;

/** The stretches between spaces. */
export const pieces = (text: string): string[] => text.match(PIECE) ?? [];

export const length = (text: string): number => [...text].length;

/** Orders strings by code point. */
export function compare(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

export const has = (pattern: RegExp, text: string): boolean => text.search(pattern) >= 0;

export const isAscii = (text: string): boolean => /^\p{ASCII}*$/u.test(text);

/** The first of the items that are worth most. */
export function best<T>(items: T[], worth: (item: T) => number): T | undefined {
  const worths = items.map(worth);
  return items[worths.indexOf(worths.reduce((a, b) => Math.max(a, b), -Infinity))];
}
