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
type Part = [outline: Outline, sections: [kinds: string, text: string][]];

const decode = ([outline, sections]: Part) => ({
  outline,
  description: { kind: "p", text: outline[2] },
  sections: sections.map(([kinds, text]): Block[] => {
    const lines = text.split("\n");
    return [...kinds].map((kind, at) => ({ kind, text: lines[at] ?? "" }));
  }),
});

/** A function that gives the blocks of a section, with its page's outline and description. */
export function sectionTexts(root: URL, name: string) {
  const file = folder(root, name, (columns) => columns.json<Part[]>().map(decode));
  return async ({ blocks }: Table, doc: number, section: number) => {
    const number = lastBegun(blocks, (start) => (start.doc - doc || start.section - section) <= 0);
    const start = blocks[number] ?? { doc, section };
    const part = (await file(number))[doc - start.doc] as ReturnType<typeof decode>;
    const own = part.sections[start.doc === doc ? section - start.section : section] as Block[];
    return { outline: part.outline, description: part.description, blocks: own };
  };
}
