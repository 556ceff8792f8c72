// Turns a hit into what a visitor sees.

import type { Result, Section } from "./api";
import type { Reader } from "./files/reader";
import type { Hit } from "./ranking/ranker";
import { type Block, highlights, snippet } from "./text/snippets";

const OPENING_SECTIONS = 3;

/** `base` is the path at which the site is served, with its last slash. */
export async function resultOf(
  hit: Hit,
  stems: string[],
  reader: Reader,
  base: string,
): Promise<Result> {
  const numbers = hit.sections();
  const { outline, texts } = await reader.text(await reader.table(), hit.doc.id, numbers[0] ?? 0);
  const [url, title, description, breadcrumbs, headings] = outline;
  const marks = (text: string) => highlights(text, stems, reader.analyzer);
  const sections = numbers.map((number): Section => {
    const [heading = "", anchor = ""] = headings[number] ?? [];
    return { heading, anchor, highlights: { heading: marks(heading) } };
  });
  const own = sections[0] as Section;

  // The twin of `snippet` in search/snippets.py.
  let blocks = texts.slice(0, 1).flatMap(blocksOf);
  if (description && !own.heading) blocks.unshift({ kind: "p", text: description });
  if (!blocks.length) blocks = texts.slice(0, OPENING_SECTIONS).flatMap(blocksOf);
  const excerpt = snippet(blocks, stems, reader.analyzer);
  return {
    url: base + encodeURI(url.replace(/^\/+/, "")).replace(/[?#]/g, encodeURIComponent),
    anchor: own.anchor,
    title,
    heading: own.heading,
    snippet: excerpt.text,
    score: hit.score,
    breadcrumbs,
    highlights: { ...own.highlights, title: marks(title), snippet: excerpt.highlights },
    sections,
  };
}

function blocksOf([kinds, text]: [string, string]): Block[] {
  const lines = text.split("\n");
  return [...kinds].map((kind, at) => ({ kind, text: lines[at] ?? "" }));
}
