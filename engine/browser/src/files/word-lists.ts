// Reads what export/published/word_lists.py writes.

import type { Lists } from "../manifest";
import type { Counts } from "../text/query";
import { folder } from "./source";

const RADIX = 131;
const GRAM = 3;

const letters = (word: string, start: number, end?: number) => [...word].slice(start, end).join("");

export const startKey = (word: string): string => `${letters(word, 0, 2)}>`;
export const partKey = (part: string): string => letters(part, 0, GRAM);

export function keysOneEditFrom(word: string): string[] {
  const [first = "", , third, ...rest] = word;
  const swapped = rest.length === 1 ? [startKey(first + third)] : [];
  return [startKey(word), `<${letters(word, -2)}`, ...swapped];
}

/** A function from a key to the words filed under it, among others. */
export function wordLists(root: URL, lists: Lists): (key: string) => Promise<Counts> {
  const file = folder(root, lists.folder, (columns) => {
    const [text, nextCount] = [columns.text(), columns.stream()];
    return new Map(text ? text.split("\n").map((word) => [word, nextCount()]) : []);
  });
  const step = (total: number, letter: string) =>
    (total * RADIX + (letter.codePointAt(0) as number)) % lists.count;
  return (key) => file([...key].reduce(step, 0));
}
