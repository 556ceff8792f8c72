// Reads what export/published/texts.py writes.

import { lastBegun } from "../lists";
import type { Table } from "./documents";
import { folder } from "./source";

type Outline = [
  url: string,
  title: string,
  description: string,
  breadcrumbs: string[],
  sections: [heading: string, anchor: string][],
];
type Text = [kinds: string, text: string];

export interface PageText {
  outline: Outline;
  /** The section that was asked for, and those after it in its block. */
  texts: Text[];
}

export function pageTexts(root: URL, name: string) {
  const file = folder(root, name, (columns) => columns.json<[Outline, Text[]][]>());
  return async ({ blocks }: Table, doc: number, section: number): Promise<PageText> => {
    const number = lastBegun(blocks, (start) => (start.doc - doc || start.section - section) <= 0);
    const start = blocks[number] ?? { doc, section };
    const [outline, texts] = (await file(number))[doc - start.doc] as [Outline, Text[]];
    return { outline, texts: texts.slice(start.doc === doc ? section - start.section : section) };
  };
}
