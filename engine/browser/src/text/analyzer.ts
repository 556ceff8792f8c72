// The twin of text/analyzer.py.

import { memo } from "../lists";
import type { PatternName, TextRules } from "./rules";
import { has, length, pieces } from "./strings";

export { compare } from "./strings";

/** A term, and where it stands in a piece of text. */
export type Span = [term: string, start: number, end: number];

const knownStems = memo<string>();
const compile = (source: string) => new RegExp(source, "dgsu");
const blank = (text: string, pattern: RegExp) => text.replace(pattern, (s) => " ".repeat(s.length));
const termsOf = (spans: Span[]) => spans.map(([term]) => term);

function find(pattern: RegExp, text: string): Span[] {
  return Array.from(
    text.matchAll(pattern),
    (match) => [match[1], ...(match.indices?.[1] ?? [])] as Span,
  );
}

export class Analyzer {
  readonly patterns: Record<PatternName, RegExp>;
  readonly pieces = pieces;
  readonly #loneWord: RegExp;
  readonly #articles: RegExp[];
  readonly #stemmer?: (word: string) => string;

  constructor(
    readonly rules: TextRules,
    stemmer?: (word: string) => string,
  ) {
    const compiled = Object.entries(rules.patterns).map(([name, text]) => [name, compile(text)]);
    this.patterns = Object.fromEntries(compiled);
    this.#loneWord = new RegExp(rules.patterns.loneWord);
    this.#articles = rules.articles.map(compile);
    this.#stemmer = stemmer;
  }

  /** The words of a piece with no spaces, in order, and its other searchable forms. */
  words(piece: string): [string[], string[]] {
    const lone = this.#loneWord.exec(piece)?.[1];
    if (lone && !has(this.patterns.camelCase, lone)) {
      return [[lone.slice(0, this.rules.limits.longestWord).toLowerCase()], []];
    }
    const [words, others] = this.#analyse(this.unaccented(piece));
    return [termsOf(words), termsOf(others)];
  }

  /** Where each term of `words` stands in the piece as it was written. */
  spans(piece: string): Span[] {
    const starts: number[] = [];
    const ends: number[] = [];
    const text = piece.replace(this.patterns.cluster, (cluster, at: number) => {
      const folded = this.unaccented(cluster);
      for (let unit = 0; unit < folded.length; unit++) {
        starts.push(at);
        ends.push(at + cluster.length);
      }
      return folded;
    });
    return this.#analyse(text)
      .flat()
      .map(([term, start, end]) => [term, starts[start], ends[end - 1]] as Span);
  }

  stem(word: string): string {
    const stem = () => (!has(this.patterns.unstemmable, word) && this.#stemmer?.(word)) || word;
    return knownStems(this, word, stem);
  }

  unaccented(text: string): string {
    const { superscripts, ignored } = this.patterns;
    const bare = text.replace(superscripts, " ").normalize("NFKD").replace(ignored, "");
    return Array.from(bare.normalize("NFC"), (c) => this.rules.plainLetters[c] ?? c).join("");
  }

  tagForm(tag: string): string {
    return pieces(this.unaccented(tag).toLowerCase().replace(/[_-]/g, " ")).join("-");
  }

  isLatin(text: string): boolean {
    return !has(this.patterns.nonLatin, text);
  }

  /** Whether a term is letters and digits alone, with no punctuation or symbol. */
  isPlain(term: string): boolean {
    return term.match(this.patterns.word)?.[0] === term && !has(this.patterns.separator, term);
  }

  camelParts(piece: string): string[] {
    return termsOf(this.#camelParts(piece));
  }

  /** Each short compound in lower-case text, written as one word. */
  joined(text: string): string[] {
    return termsOf(this.#joined(text));
  }

  /** What a word may be, if it has an article attached. */
  withoutArticle(word: string): string[] {
    return termsOf(this.#withoutArticles(word));
  }

  #analyse(cased: string): [Span[], Span[]] {
    const { separator, unspaced, wordOrPair, character, symbol, compound, signed } = this.patterns;
    const { longestWord } = this.rules.limits;
    const lower = cased.toLowerCase();
    const separated = blank(lower, separator);
    const spaced = blank(separated, unspaced);
    const others = [
      find(character, separated),
      find(symbol, lower),
      this.#withoutArticles(spaced),
      find(compound, spaced),
      this.#joined(spaced),
      find(signed, spaced),
      this.#camelParts(cased),
    ].flat();
    const cut = ([term, start, end]: Span): Span => [
      term.length > longestWord ? [...term].slice(0, longestWord).join("") : term,
      start,
      end,
    ];
    return [find(wordOrPair, separated).map(cut), others.map(cut)];
  }

  #withoutArticles(text: string): Span[] {
    return this.#articles.flatMap((article) => find(article, text));
  }

  #joined(text: string): Span[] {
    const { joinable, joint } = this.patterns;
    return find(joinable, text).map(([name, start, end]) => [name.replace(joint, ""), start, end]);
  }

  #camelParts(cased: string): Span[] {
    const { word, camelCase, camelPart } = this.patterns;
    return find(word, cased)
      .filter(([name]) => has(camelCase, name) && length(name) <= this.rules.limits.longestWord)
      .flatMap(([name, at]) =>
        find(camelPart, name).map(
          ([part, start, end]): Span => [part.toLowerCase(), at + start, at + end],
        ),
      );
  }
}
