// Reads what export/published/texts.py writes.

import { lastBegun } from "../lists";
import type { Block } from "../text/snippets";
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

export interface SectionText {
  outline: Outline;
  blocks: Block[];
}

export function sectionTexts(root: URL, name: string) {
  const file = folder(root, name, (columns) => columns.json<[Outline, Text[]][]>());
  return async ({ blocks }: Table, doc: number, section: number): Promise<SectionText> => {
    const number = lastBegun(blocks, (start) => (start.doc - doc || start.section - section) <= 0);
    const start = blocks[number] ?? { doc, section };
    const [outline, texts] = (await file(number))[doc - start.doc] as [Outline, Text[]];
    const [kinds, text] = texts[start.doc === doc ? section - start.section : section] as Text;
    const lines = text.split("\n");
    return { outline, blocks: [...kinds].map((kind, at) => ({ kind, text: lines[at] ?? "" })) };
  };
}
