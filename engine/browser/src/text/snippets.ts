// The twin of text/excerpts.py. Offsets count UTF-16 units.

import type { Analyzer } from "./analyzer";
import { best, PIECE, pieces } from "./strings";

/** A paragraph ("p"), table row ("r"), header row ("h") or code block ("c"). */
export interface Block {
  kind: string;
  text: string;
}

export interface Snippet {
  text: string;
  highlights: [number, number][];
  /** The position of its block among those given. */
  block: number;
}

type Match = [start: number, end: number, stem: string];

const REMEMBERED = 16384;
const remembered = new WeakMap<Analyzer, Map<string, string[]>>();

const first = (pattern: RegExp, text: string) => text.match(pattern)?.[0] ?? "";

/** Some 160 characters from the best sentence on. */
export function snippet(blocks: Block[], stems: string[], analyzer: Analyzer): Snippet {
  const { scanned, window, firstCell } = analyzer.patterns;
  const sentence = bestSentence(blocks, stems, analyzer);
  const [block, next] = blocks.slice(sentence.block);
  let text = first(scanned, block?.text ?? "");
  if (block?.kind === "p" && text.endsWith(":") && next) text += ` ${first(scanned, next.text)}`;
  text = text.slice(sentence.start);
  const start = bestStart(text.slice(0, sentence.end - sentence.start), stems, analyzer);
  const seen = first(window, text.slice(start));
  const subject = block?.kind === "r" ? first(firstCell, text.slice(0, start)) : "";
  const shown =
    subject + (start ? "…" : "") + seen + (start + seen.length < text.length ? "…" : "");
  return { text: shown, highlights: highlights(shown, stems, analyzer), block: sentence.block };
}

/** The stretches of text that have one of the stems, in order and apart. */
export function highlights(text: string, stems: string[], analyzer: Analyzer): [number, number][] {
  const merged: [number, number][] = [];
  for (const [start, end] of matches(text, stems, analyzer)) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(end, last[1]);
    else merged.push([start, end]);
  }
  return merged;
}

/** The one with the most stems, the rarer counting more. Code loses a tie. */
function bestSentence(blocks: Block[], wanted: string[], analyzer: Analyzer) {
  const { scanned, sentenceEnd } = analyzer.patterns;
  const { maxBlocks, stemWorth } = analyzer.rules.limits;
  const read = blocks.slice(0, maxBlocks);
  const frequency = new Map<string, number>();
  const sentences = read.flatMap(({ kind, text: whole }, block) => {
    const text = first(scanned, whole);
    const stops = kind === "p" ? [...text.matchAll(sentenceEnd)] : [];
    const ends = [...stops.map((stop) => stop.index + stop[0].length), text.length];
    return ends.flatMap((end, at) => {
      const start = ends[at - 1] ?? 0;
      const found = pieces(text.slice(start, end)).flatMap((each) => held(each, wanted, analyzer));
      const stems = [...new Set(found)];
      for (const stem of stems) frequency.set(stem, (frequency.get(stem) ?? 0) + 1);
      return stems.length ? [{ block, start, end, stems, isText: "pr".includes(kind) }] : [];
    });
  });
  const worth = (stem: string) => stemWorth + Math.floor(stemWorth / (frequency.get(stem) ?? 1));
  const block = Math.max(
    0,
    read.findIndex(({ kind }) => kind !== "c"),
  );
  return (
    best(sentences, ({ stems, isText }) =>
      stems.reduce((sum, s) => sum + worth(s), +isText / 2),
    ) ?? { block, start: 0, end: 0 }
  );
}

/** The first place from which a window shows the most stems. */
function bestStart(sentence: string, wanted: string[], analyzer: Analyzer): number {
  const { window, lead } = analyzer.patterns;
  if (first(window, sentence) === sentence) return 0;
  const found = matches(sentence, wanted, analyzer);
  const starts = found
    .slice(0, analyzer.rules.limits.maxWindows)
    .map(([at]) => at - first(lead, sentence.slice(0, at)).length);
  const shown = (start: number) => {
    const stop = start + first(window, sentence.slice(start)).length;
    const within = found.filter(([at, end]) => start <= at && end <= stop);
    return new Set(within.map(([, , stem]) => stem)).size;
  };
  return best([0, ...starts], shown) ?? 0;
}

function matches(text: string, wanted: string[], analyzer: Analyzer): Match[] {
  return [...text.matchAll(PIECE)].flatMap(({ 0: piece, index }) => {
    const found = held(piece, wanted, analyzer);
    return (found.length ? analyzer.spans(piece) : [])
      .map(([term, start, end]): Match => [index + start, index + end, analyzer.stem(term)])
      .filter(([, , stem]) => found.includes(stem))
      .sort(([a], [b]) => a - b);
  });
}

/** The wanted stems of a piece. Its stems are kept, as each keystroke asks again. */
function held(piece: string, wanted: string[], analyzer: Analyzer): string[] {
  let known = remembered.get(analyzer);
  if (!known || known.size > REMEMBERED) {
    known = new Map();
    remembered.set(analyzer, known);
  }
  const stems =
    known.get(piece) ??
    analyzer
      .words(piece)
      .flat()
      .map((term) => analyzer.stem(term));
  known.set(piece, stems);
  return stems.filter((stem) => wanted.includes(stem));
}
