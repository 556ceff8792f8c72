// Turns a hit into what a visitor sees.

import type { Result, Section } from "./api";
import type { Reader } from "./files/reader";
import { all } from "./lists";
import type { Hit } from "./ranking/ranker";
import { highlights, snippet } from "./text/snippets";

const OPENING_SECTIONS = 3;

/** `base` is the path at which the site is served, with its last slash. */
export async function resultOf(
  hit: Hit,
  stems: string[],
  reader: Reader,
  base: string,
): Promise<Result> {
  const numbers = hit.sections();
  const [table, best] = [await reader.table, numbers[0] as number];
  const { outline, description, blocks: text } = await reader.text(table, hit.doc.id, best);
  const [url, title, , breadcrumbs, headings] = outline;
  const marks = (text: string) => highlights(text, stems, reader.analyzer);
  const sections = numbers.map((number): Section => {
    const [heading = "", anchor = ""] = headings[number] ?? [];
    return { heading, anchor: heading && anchor, highlights: { heading: marks(heading) } };
  });
  const own = sections[0] as Section;

  // The twin of `snippet` in search/snippets.py.
  const blocks = description.text && !own.heading ? [description, ...text] : [...text];
  const following = blocks.length ? [] : [...headings.keys()].slice(best, best + OPENING_SECTIONS);
  const texts = await all(following, (number) => reader.text(table, hit.doc.id, number));
  blocks.push(...texts.flatMap((each) => each.blocks));
  const excerpt = snippet(blocks, stems, reader.analyzer);
  return {
    url: base + encodeURI(url.replace(/^\/+/, "")).replace(/[?#]/g, encodeURIComponent),
    anchor: own.anchor,
    title,
    heading: own.heading,
    snippet: excerpt.text,
    score: hit.score,
    breadcrumbs: [...breadcrumbs],
    highlights: { ...own.highlights, title: marks(title), snippet: excerpt.highlights },
    sections,
  };
}
