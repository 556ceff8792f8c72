// Reads what export/published/terms.py and postings.py write.

import { LINK } from "../fields";
import { lastBegun } from "../lists";
import type { Manifest } from "../manifest";
import type { Counts } from "../text/query";
import { compare } from "../text/strings";
import type { Columns } from "./columns";
import { folder } from "./source";

const MINOR = "\t";

export interface Word {
  pages: number;
  isToken: boolean;
  scale: number;
  codes: Uint8Array;
}

/** The occurrences of a stem in one span of a page, or in all links to it. */
export interface Span {
  doc: number;
  part: number;
  field: number;
  length: number;
  count: number;
  offsets: number[];
  /** For each occurrence, its place among the stem's words. */
  forms: number[];
}

export interface Entry {
  words: Map<string, Word>;
  spans: Span[];
}

export class Terms {
  readonly #file;
  readonly #starts: string[];
  readonly #directory;

  constructor(root: URL, { terms, lengths, model }: Manifest) {
    const width = Math.ceil((model?.dims ?? 0) / 2);
    this.#file = folder(root, terms.folder, (columns) => decode(columns, lengths, width));
    this.#directory = terms;
    let key = "";
    this.#starts = terms.starts.split(" ").map((coded) => {
      key = [...key].slice(0, Number(coded[0])).join("") + coded.slice(1);
      return key;
    });
  }

  #shard(key: string) {
    return this.#file(lastBegun(this.#starts, (start) => compare(start, key) <= 0));
  }

  /** Without `inFull`, it may lack the spans that are not titles or headings. */
  async entry(stem: string, inFull: boolean): Promise<Entry> {
    const own = inFull ? this.#directory.common.indexOf(stem) : -1;
    const key = this.#directory.minor.includes(stem) ? MINOR + stem : stem;
    const { entries } = await (own < 0 ? this.#shard(key) : this.#file(this.#starts.length + own));
    return entries.get(stem) ?? { words: new Map(), spans: [] };
  }

  /** From the file that the stem's postings will most likely be read from. */
  async words(stem: string): Promise<Map<string, Word>> {
    return (await this.entry(stem, !this.#directory.minor.includes(stem))).words;
  }

  async completions(prefix: string): Promise<Counts> {
    const { pages } = await this.#shard(prefix);
    return new Map(pages.filter(([word]) => word !== prefix && word.startsWith(prefix)));
  }
}

function decode(columns: Columns, lengths: number[], width: number) {
  const lines = columns.text().split("\n");
  const guests = lines.pop() as string;
  const [nextPages, nextMark, codes] = [columns.stream(), columns.stream(), columns.bytes()];
  const nextSpans = postings(columns, lengths);
  const pages: [word: string, pages: number][] = [];
  const entries = new Map<string, Entry>();
  let end = 0;
  for (const line of lines) {
    const [stem = "", ...spellings] = line.split(" ");
    const words = new Map<string, Word>();
    for (const spelling of spellings) {
      const [count, mark, start] = [nextPages(), nextMark(), end];
      if (mark) end += width;
      const word = { pages: count, isToken: mark % 2 > 0, scale: mark >> 1 };
      words.set(spelling, { ...word, codes: codes.subarray(start, end) });
      if (count) pages.push([spelling, count]);
    }
    entries.set(stem, { words, spans: nextSpans() });
  }
  if (guests) for (const word of guests.split(" ")) pages.push([word, nextPages()]);
  return { entries, pages };
}

/** A function that gives the spans of each stem in turn. */
function postings(columns: Columns, lengths: number[]): () => Span[] {
  const docCount = columns.stream();
  const [docGap, moreSpans] = [columns.stream(), columns.stream()];
  const [partGap, nextField] = [columns.stream(), columns.stream()];
  const [lengthCode, moreOccurrences] = [columns.stream(), columns.stream()];
  const [offsetGap, nextForm] = [columns.stream(), columns.stream()];
  return () => {
    const spans: Span[] = [];
    for (let docs = docCount(), doc = 0; docs; docs--) {
      doc += docGap();
      for (let more = moreSpans(), part = 0; more >= 0; more--) {
        part += partGap();
        const field = nextField();
        const length = lengths[lengthCode()] as number;
        const count = moreOccurrences() + 1;
        const span: Span = { doc, part, field, length, count, offsets: [], forms: [] };
        for (let left = field === LINK ? 0 : count, offset = 0; left; left--) {
          offset += offsetGap();
          span.offsets.push(offset);
          span.forms.push(nextForm());
        }
        spans.push(span);
      }
    }
    return spans;
  };
}
