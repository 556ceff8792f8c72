// One version of the published files. The twin of export/published/reader.py.

import { all, ensure } from "../lists";
import type { Manifest } from "../manifest";
import { Analyzer } from "../text/analyzer";
import { type Counts, oneEditApart, type Vocabulary } from "../text/query";
import { decodeTable, type Edition, type Table } from "./documents";
import { editionAt, type Scope, scopeOf } from "./scope";
import { folder, unpack } from "./source";
import { Terms } from "./terms";
import { sectionTexts } from "./texts";
import { Vectors } from "./vectors";
import { keysOneEditFrom, partKey, wordLists } from "./word-lists";

const PATHS = 0;
const TAGS = 1;

export class Reader implements Vocabulary {
  readonly analyzer: Analyzer;
  readonly terms: Terms;
  readonly vectors?: Vectors;
  readonly table: Promise<Table>;
  readonly text;
  readonly #words;
  readonly #filters;
  readonly #scopes = new Map<Edition | undefined, Scope>();

  constructor(
    root: URL,
    readonly manifest: Manifest,
    stemmer?: (word: string) => string,
  ) {
    this.analyzer = new Analyzer(manifest.rules, stemmer);
    this.terms = new Terms(root, manifest);
    if (manifest.model) this.vectors = new Vectors(root, manifest.model, this.terms, this.analyzer);
    this.text = sectionTexts(root, manifest.text);
    const packed = Uint8Array.from(atob(manifest.pages), (byte) => byte.charCodeAt(0));
    this.table = unpack(new Response(packed).body).then((columns) =>
      decodeTable(columns, manifest.lengths),
    );
    this.#words = wordLists(root, manifest.words);
    this.#filters = folder(root, manifest.filters, (columns) => columns.json<unknown>());
  }

  /** The edition that a URL lies in; with none, the whole site. */
  async scope(url?: string): Promise<Scope> {
    const table = await this.table;
    const edition = url === undefined ? undefined : editionAt(url, table.editions);
    return ensure(this.#scopes, edition, () => scopeOf(table, edition));
  }

  /** By doc id. */
  async paths(): Promise<string[]> {
    return (await this.#filters(PATHS)) as string[];
  }

  async tagged(tag: string): Promise<number[]> {
    return new Map((await this.#filters(TAGS)) as [string, number[]][]).get(tag) ?? [];
  }

  async spellings(stem: string): Promise<Counts> {
    const words = [...(await this.terms.words(stem))];
    return new Map(words.flatMap(([word, { pages }]) => (pages ? [[word, pages]] : [])));
  }

  completions(prefix: string): Promise<Counts> {
    return this.terms.completions(prefix);
  }

  async nearSpellings(typed: string): Promise<Counts> {
    this.vectors?.expect(typed); // It may be no slip, but a word that only its tokens explain.
    const words = (await all(keysOneEditFrom(typed), this.#words)).flatMap((list) => [...list]);
    const mayFit = (word: string) => Math.abs(word.length - typed.length) <= 2;
    return new Map(words.filter(([word]) => mayFit(word) && oneEditApart(word, typed)));
  }

  async containing(part: string): Promise<Counts> {
    const words = [...(await this.#words(partKey(part)))];
    return new Map(words.filter(([word]) => word !== part && word.includes(part)));
  }
}
