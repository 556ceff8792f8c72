// The twin of search/query.py. Look-ups that do not depend on each other are made side by side.

import type { Analyzer } from "./analyzer";
import { best, compare, isAscii, length, pieces } from "./strings";

/** Words, with the number of pages that hold each. */
export type Counts = Map<string, number>;
export type IsWord = (word: string) => Promise<boolean>;
type Kind = "completion" | "compound" | "article" | "synonym";

export interface Vocabulary {
  spellings(stem: string): Promise<Counts>;
  completions(prefix: string): Promise<Counts>;
  nearSpellings(word: string): Promise<Counts>;
  containing(part: string): Promise<Counts>;
}

export interface Term {
  word: string;
  stem: string;
  minor: boolean;
  literal: boolean;
  isIdentifier: boolean;
}

export interface Expansion {
  term: number;
  word: string;
  stem: string;
  kind: Kind;
  needed: boolean;
}

export interface Query {
  text: string;
  terms: Term[];
  sequence: number[];
  expansions: Expansion[];
  corrections: Map<string, string>;
  phrases: string[][];
  tags: string[];
  folders: string[];
  isFiltered: boolean;
  stems: string[];
  cutShort: boolean;
}

interface Word {
  searched: string;
  embedded: string;
  expansions?: [string, Kind][];
  isAbsent?: boolean;
  correctedFrom?: string;
}

/** How some text between spaces is read. */
interface Piece {
  embedded: string;
  words: Word[];
  literals: string[];
}

const all = <T, U>(items: T[], map: (item: T, at: number) => Promise<U>) =>
  Promise.all(items.map(map));
const asTyped = (words: string[]): Word[] =>
  words.map((word) => ({ searched: word, embedded: word }));
const hasInnerHyphen = (text: string) => /[^-]-+[^-]/.test(text);

/** `isWord` tells real words, which are never corrected or replaced by a completion. */
export async function parse(
  text: string,
  analyzer: Analyzer,
  vocabulary: Vocabulary,
  isWord?: IsWord,
): Promise<Query> {
  const reader = new Reader(analyzer, vocabulary, isWord);
  const typed: [piece: string, isQuoted: boolean][] = [];
  const inQuotes: string[][] = [];
  const tags: string[] = [];
  const folders: string[] = [];
  for (const match of pieces(text).join(" ").matchAll(analyzer.patterns.syntax)) {
    const [whole, name, quoted, bare = "", phrase] = match;
    if (name === "tag") tags.push(analyzer.tagForm((quoted ?? bare).replace(/^#+/, "")));
    else if (name) folders.push((quoted ?? bare).replace(/^\.\//, "").toLowerCase());
    else for (const piece of pieces(phrase ?? whole)) typed.push([piece, !!phrase]);
    if (phrase) inQuotes.push(pieces(phrase));
  }

  const groups = await all(typed, async ([whole, isQuoted], at) => {
    const parts = isQuoted ? [whole] : await reader.unhyphenated(whole);
    const last = at === typed.length - 1 ? parts.length - 1 : -1;
    return all(parts, (part, number) => reader.piece(part, isQuoted, number === last));
  });
  const read = groups.flat();
  const isMessage = read.length - inQuotes.flat().length >= analyzer.rules.limits.minMessage;
  const phrases = inQuotes
    .filter((phrase) => phrase.length > 1 || !isMessage)
    .map((phrase) => phrase.flatMap((piece) => analyzer.words(piece)[0]))
    .filter((words) => words.length);
  let words = read.flatMap((piece) => piece.words);
  let literals = read.flatMap((piece) => piece.literals);
  if (!words.length) [words, literals] = [asTyped(literals), []];
  const searched = words.map((word) => word.searched);
  const terms = reader.terms(searched, literals);
  const stems = terms.map((term) => term.stem);
  const sequence = searched.map((word) => stems.indexOf(analyzer.stem(word)));
  const expansions: Expansion[] = [];
  const corrections = new Map<string, string>();
  const synonyms = await all(searched, (word, at) => reader.synonyms(searched[at - 1] ?? "", word));
  words.forEach((each, at) => {
    if (each.correctedFrom) corrections.set(each.correctedFrom, each.searched);
    for (const [word, kind] of [...(each.expansions ?? []), ...(synonyms[at] ?? [])]) {
      const stem = analyzer.stem(word);
      if (stems.includes(stem)) continue;
      stems.push(stem);
      expansions.push({ term: sequence[at] as number, word, stem, kind, needed: !!each.isAbsent });
    }
  });
  return {
    text: read.map((piece) => piece.embedded).join(" "),
    terms,
    sequence,
    expansions,
    corrections,
    phrases,
    tags,
    folders,
    isFiltered: phrases.length + tags.length + folders.length > 0,
    stems,
    cutShort: expansions.some((each) => each.needed && each.kind === "completion"),
  };
}

/** Whether one insertion, deletion, substitution or swap of neighbours turns `a` into `b`. */
export function oneEditApart(a: string, b: string): boolean {
  const [x, y] = [[...a], [...b]];
  while (x.length && x.at(-1) === y.at(-1)) {
    x.pop();
    y.pop();
  }
  while (x.length && x[0] === y[0]) {
    x.shift();
    y.shift();
  }
  const longer = Math.max(x.length, y.length);
  return longer === 1 || (longer === 2 && x[0] === y[1] && x[1] === y[0]);
}

/** Matches what was typed to a site's vocabulary. */
class Reader {
  readonly #analyzer: Analyzer;
  readonly #vocabulary: Vocabulary;
  readonly #isWord?: IsWord;
  readonly #stopWords: string[];

  constructor(analyzer: Analyzer, vocabulary: Vocabulary, isWord?: IsWord) {
    this.#analyzer = analyzer;
    this.#vocabulary = vocabulary;
    this.#isWord = isWord;
    this.#stopWords = pieces(analyzer.rules.stopWords);
  }

  async synonyms(previous: string, word: string): Promise<[string, Kind][]> {
    const { bounds, boundQuestions } = this.#analyzer.rules;
    const asks = [word, `${previous} ${word}`].some((each) => boundQuestions.includes(each));
    if (!asks && !bounds.includes(word)) return [];
    const found = await all(bounds, (each) => this.#spellings(each));
    return bounds.filter((_, at) => found[at]?.size).map((each) => [each, "synonym"]);
  }

  /** One term for each stem. It is minor only if all of its words are. */
  terms(words: string[], literals: string[]): Term[] {
    const analyzer = this.#analyzer;
    const saysLittle = (word: string) =>
      this.#stopWords.includes(word) || (word.length === 1 && this.#isOperator(word));
    const searched = [...words, ...literals];
    const hasSubject = !searched.every(saysLittle);
    const terms = new Map<string, Term>();
    searched.forEach((word, at) => {
      const stem = analyzer.stem(word);
      const minor = hasSubject && saysLittle(word);
      const literal = at >= words.length;
      const isIdentifier =
        literal &&
        [...word].some((character) => analyzer.isPlain(character)) &&
        !word.split("-").every((part) => analyzer.isPlain(part));
      if (!terms.has(stem) || (terms.get(stem)?.minor && !minor)) {
        terms.set(stem, { word, stem, minor, literal, isIdentifier });
      }
    });
    return [...terms.values()];
  }

  /** Hyphens stand for spaces, unless the site writes the words with them or as one. */
  async unhyphenated(piece: string): Promise<string[]> {
    const [words, others] = this.#analyzer.words(piece);
    if (!hasInnerHyphen(piece) || !words.length) return [piece];
    const hyphenated = others.filter(hasInnerHyphen);
    const whole = (hyphenated.length === 1 || piece.startsWith("--")) && !piece.includes("---");
    const [asWritten, asOne, known] = await Promise.all([
      this.#occurring(whole ? hyphenated : []),
      this.#asOneWord(piece, words),
      this.#occurring(words),
    ]);
    if (asWritten.length || (asOne.length && known.length < words.length)) return [piece];
    return pieces(piece.replace(this.#analyzer.patterns.joiningHyphen, " "));
  }

  async piece(piece: string, isQuoted: boolean, isLast: boolean): Promise<Piece> {
    const [typed, others] = this.#analyzer.words(piece);
    // Signs that touch a word, as in "why??", are punctuation.
    const forms = others.filter(
      (form) => !this.#analyzer.isPlain(form) && !(typed.length && this.#isOperator(form)),
    );
    const [literals, asOne] = await Promise.all([
      this.#occurring(forms),
      isQuoted ? [] : this.#asOneWord(piece, typed),
      // The words beside a literal are searched whatever it turns out to be, so ask now.
      this.#occurring(forms.length ? typed : []),
    ]);
    if (isQuoted || literals.length || !typed.length) {
      return { embedded: piece, words: asTyped(typed), literals };
    }
    const words = asOne.length ? asOne : ((await this.#unknownName(piece, typed)) ?? typed);
    const last = isLast ? words.length - 1 : -1;
    const read = (await all(words, (word, at) => this.#word(word, at === last))).flat();
    const embedded = read.map((word) => word.embedded).join(" ");
    return { embedded: embedded === words.join(" ") ? piece : embedded, words: read, literals };
  }

  #isOperator(form: string): boolean {
    return isAscii(form) && !/[0-9a-z]/.test(form);
  }

  #spellings(word: string): Promise<Counts> {
    return this.#vocabulary.spellings(this.#analyzer.stem(word));
  }

  async #occurring(words: string[]): Promise<string[]> {
    const found = await all(words, (word) => this.#spellings(word));
    return words.filter((_, at) => found[at]?.size);
  }

  /** `nodejs` for `Node.js`, if the site has it. */
  #asOneWord(piece: string, words: string[]): Promise<string[]> {
    const whole = words.join("");
    const names = this.#analyzer.joined(this.#analyzer.unaccented(piece).toLowerCase());
    return this.#occurring(words.length > 1 && names.includes(whole) ? [whole] : []);
  }

  /** The parts of a camelCase name that the site lacks, unless it is cut short or mistyped. */
  async #unknownName(piece: string, [name = "", more]: string[]): Promise<string[] | undefined> {
    const parts = this.#analyzer.camelParts(piece);
    if (more || !parts.length || (await this.#spellings(name)).size) return;
    const vocabulary = this.#vocabulary;
    const near = await Promise.all([vocabulary.completions(name), vocabulary.nearSpellings(name)]);
    return near.some((found) => found.size) ? undefined : parts;
  }

  /** A word with its expansions; else its correction; else the parts of a compound. */
  async #word(word: string, isLast: boolean): Promise<Word[]> {
    if (this.#stopWords.includes(word) || /^\d+$/.test(word)) return asTyped([word]);
    const [spellings, isReal, completions, compounds, bare] = await Promise.all([
      this.#spellings(word),
      this.#isWord?.(word),
      isLast ? this.#completions(word) : [],
      this.#compounds(word),
      this.#occurring(this.#analyzer.withoutArticle(word)),
    ]);
    const isDoubtful = !spellings.has(word) && !isReal;
    const as = (kind: Kind, words: string[]) => words.map((each): [string, Kind] => [each, kind]);
    const expansions = [
      ...as("completion", completions),
      ...as("compound", compounds),
      ...as("article", bare),
    ];
    if (expansions.length || spellings.size) {
      const embedded = (isDoubtful && completions[0]) || word;
      return [{ searched: word, embedded, expansions, isAbsent: !spellings.size }];
    }
    const correction = isDoubtful && (await this.#correction(word));
    if (correction) return [{ searched: correction, embedded: correction, correctedFrom: word }];
    return asTyped((await this.#parts(word)) ?? [word]);
  }

  async #completions(word: string): Promise<string[]> {
    const { minPrefix, completions } = this.#analyzer.rules.limits;
    if (length(word) < minPrefix) return [];
    const found = await this.#vocabulary.completions(word);
    return this.#commonest(found, (each) => this.#analyzer.isPlain(each)).slice(0, completions);
  }

  /** The site's words that have this one as a part: Regenwasserpumpe for Pumpe or Wasser. */
  async #compounds(word: string): Promise<string[]> {
    const { minPart, maxInflection, compounds } = this.#analyzer.rules.limits;
    if (!this.#analyzer.rules.compounds) return [];
    const stem = this.#analyzer.stem(word);
    const part = word.startsWith(stem) && length(stem) >= minPart ? stem : word;
    // A short stem that the site has is mostly a function word, which ends others by chance.
    if (length(part) < minPart) return [];
    if (length(part) === minPart && (await this.#spellings(word)).size) return [];
    const hasPart = (compound: string) => {
      const before = length(compound.slice(0, compound.lastIndexOf(part)));
      const after = length(compound) - before - length(part);
      if (before >= minPart && after <= maxInflection) return true;
      return (before >= minPart || (!before && after >= minPart)) && length(part) > minPart;
    };
    return this.#commonest(await this.#vocabulary.containing(part), hasPart).slice(0, compounds);
  }

  /** The commonest spelling of each stem, commonest first. */
  #commonest(pages: Counts, fits: (word: string) => boolean): string[] {
    const { spellingsRead } = this.#analyzer.rules.limits;
    const words = ranked(pages).filter(fits).slice(0, spellingsRead);
    const stems = words.map((word) => this.#analyzer.stem(word));
    return words.filter((_, at) => stems.indexOf(stems[at] as string) === at);
  }

  async #correction(word: string): Promise<string | undefined> {
    if (length(word) < this.#analyzer.rules.limits.minTypo - (this.#isWord ? 1 : 0)) return;
    const near = ranked(await this.#vocabulary.nearSpellings(word));
    // A slip rarely hits the first letter.
    return best(near, (each) => +(each.codePointAt(0) === word.codePointAt(0)));
  }

  /** A compound that the site lacks, as two of its words, or else as anything and its head. */
  async #parts(word: string): Promise<string[] | undefined> {
    const { minPart, minLoneHead } = this.#analyzer.rules.limits;
    const letters = this.#analyzer.rules.compounds ? [...word] : [];
    const ends = letters.map((_, cut) => letters.slice(cut).join("")).slice(minPart, 1 - minPart);
    const before = (head: string) => word.slice(0, -head.length);
    const heads = await this.#occurring(ends);
    const known = await this.#occurring(heads.map(before));
    const head =
      heads.find((each) => known.includes(before(each))) ??
      heads.find((each) => length(each) >= minLoneHead);
    return head ? [before(head), head] : undefined;
  }
}

function ranked(pages: Counts): string[] {
  return [...pages].sort(([a, m], [b, n]) => n - m || compare(a, b)).map(([word]) => word);
}
