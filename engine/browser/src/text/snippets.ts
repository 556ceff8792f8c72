// The twin of text/excerpts.py. Offsets count UTF-16 units.

import { memo } from "../lists";
import type { Analyzer } from "./analyzer";
import { best, pieces } from "./strings";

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

interface Sentence {
  start: number;
  end: number;
  stems: Set<string>;
}

const knownStems = memo<string[]>();
const knownMatches = memo<Match[]>();
const knownSentences = memo<Sentence[]>();

const first = (pattern: RegExp, text: string) => text.match(pattern)?.[0] ?? "";

/** Some 160 characters from the best sentence on. */
export function snippet(blocks: Block[], stems: string[], analyzer: Analyzer): Snippet {
  const { scanned, window, firstCell } = analyzer.patterns;
  const sentence = bestSentence(blocks, [...new Set(stems)], analyzer);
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
  const { maxBlocks, stemWorth } = analyzer.rules.limits;
  const read = blocks.slice(0, maxBlocks);
  const frequency = new Map<string, number>();
  const sentences = [];
  for (const [block, each] of read.entries()) {
    for (const { start, end, stems: all } of sentencesOf(each, analyzer)) {
      const stems = wanted.filter((stem) => all.has(stem));
      for (const stem of stems) frequency.set(stem, (frequency.get(stem) ?? 0) + 1);
      if (stems.length)
        sentences.push({ block, start, end, stems, isText: "pr".includes(each.kind) });
    }
  }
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

function sentencesOf(block: Block, analyzer: Analyzer): Sentence[] {
  return knownSentences(block, "", () => {
    const text = first(analyzer.patterns.scanned, block.text);
    const stops = block.kind === "p" ? [...text.matchAll(analyzer.patterns.sentenceEnd)] : [];
    const ends = [...stops.map((stop) => stop.index + stop[0].length), text.length];
    return ends.map((end, at) => {
      const start = ends[at - 1] ?? 0;
      const stems = pieces(text.slice(start, end)).flatMap((piece) => stemsOf(piece, analyzer));
      return { start, end, stems: new Set(stems) };
    });
  });
}

function matches(text: string, wanted: string[], analyzer: Analyzer): Match[] {
  const found: Match[] = [];
  let index = 0;
  for (const piece of pieces(text)) {
    index = text.indexOf(piece, index);
    const held = stemsOf(piece, analyzer);
    if (held.some((stem) => wanted.includes(stem))) {
      for (const [start, end, stem] of matchesOf(piece, analyzer)) {
        if (wanted.includes(stem) && held.includes(stem))
          found.push([index + start, index + end, stem]);
      }
    }
    index += piece.length;
  }
  return found;
}

function matchesOf(piece: string, analyzer: Analyzer): Match[] {
  return knownMatches(analyzer, piece, () =>
    analyzer
      .spans(piece)
      .map(([term, start, end]): Match => [start, end, analyzer.stem(term)])
      .sort(([a], [b]) => a - b),
  );
}

function stemsOf(piece: string, analyzer: Analyzer): string[] {
  return knownStems(analyzer, piece, () =>
    analyzer
      .words(piece)
      .flat()
      .map((term) => analyzer.stem(term)),
  );
}
