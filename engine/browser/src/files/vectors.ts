// The twin of export/published/page_vectors.py and word_vectors.py.

import { all, ensure, lastBegun, memo, sum } from "../lists";
import type { Model } from "../manifest";
import type { Analyzer } from "../text/analyzer";
import { pieces } from "../text/strings";
import type { Cluster, Doc } from "./documents";
import { folder } from "./source";
import type { Terms, Word } from "./terms";
import { startKey, wordLists } from "./word-lists";

const CONTINUATION = "##";
const LEVELS = 7;

/** Tells a search that it can still answer by keyword. */
export class VectorsUnavailable extends Error {}

const unavailable = (cause: unknown): never => {
  throw new VectorsUnavailable("cannot fetch the vectors", { cause });
};

/** A product with a sum is a sum of products, so each word's are worked out only once. */
export interface Embedded {
  word: string;
  vector: Float64Array;
  /** By the rows that they were taken with: a cluster's mean, or its pages. */
  products: Map<Int8Array, Float64Array>;
}

const REMEMBERED_WORDS = 512;
const knownWords = memo<Embedded>(REMEMBERED_WORDS);

export interface Comparison {
  /** To each page, by doc id. */
  similarities: Float64Array;
  /** Each word of the query by itself, and its similarity to a page. */
  words: { word: string; similarity(doc: Doc): number }[];
}

export class Vectors {
  readonly #tokens;
  readonly #cluster;
  readonly #terms: Terms;
  readonly #analyzer: Analyzer;

  constructor(
    root: URL,
    readonly model: Model,
    terms: Terms,
    analyzer: Analyzer,
  ) {
    this.#tokens = wordLists(root, model.tokens);
    this.#cluster = folder(root, model.folder, (columns) => new Int8Array(columns.bytes()));
    this.#terms = terms;
    this.#analyzer = analyzer;
  }

  /** Starts on the pages' vectors, if every query needs them all. */
  preload(): void {
    if (this.model.clusters === 1) this.#cluster(0).catch(() => {});
  }

  /** Starts on the lists that cutting a word into tokens needs. */
  expect(word: string): void {
    for (const start of [word, CONTINUATION]) this.#tokens(startKey(start)).catch(() => {});
  }

  async #word(word: string): Promise<Word | undefined> {
    return (await this.#terms.words(this.#analyzer.stem(word))).get(word);
  }

  knows = async (word: string): Promise<boolean> => !!(await this.#word(word))?.isToken;

  /** Each word of a text. */
  embed(text: string): Promise<Embedded[]> {
    const words = pieces(text).flatMap((piece) => this.#analyzer.words(piece)[0]);
    return all(words, async (word) => {
      const whole = await this.#word(word);
      const parts = whole ? [whole] : await this.#inTokens(word).catch(unavailable);
      return knownWords(this, word, () => {
        const vector = new Float64Array(this.model.dims);
        for (const each of parts) {
          if (each?.scale)
            addTo(
              vector,
              vector.map((_, dim) => each.scale * level(each.codes, dim)),
            );
        }
        return { word, vector, products: new Map() };
      });
    });
  }

  /** WordPiece: the longest token that starts the word, and so on. */
  async #inTokens(word: string): Promise<(Word | undefined)[]> {
    const tokens: string[] = [];
    const rest = [...word];
    if (rest.length > this.model.longestWord) return [];
    this.expect(word);
    for (let length = rest.length; length; ) {
      const token = (tokens.length ? CONTINUATION : "") + rest.slice(0, length).join("");
      if ((await this.#tokens(startKey(token))).has(token)) {
        tokens.push(token);
        rest.splice(0, length);
        length = rest.length;
      } else length--;
    }
    return rest.length ? [] : all(tokens, (token) => this.#word(token));
  }

  /** `promise` adds what else speaks for a cluster to the cosine of its mean. */
  async compare(
    words: Embedded[],
    clusters: Cluster[],
    promise: (cluster: Cluster, cosine: number) => number,
  ): Promise<Comparison> {
    const { dims, unit, meanStep, probes, scale } = this.model;
    const whole = new Float64Array(dims);
    for (const { vector } of words) addTo(whole, vector);
    const divisor = (vector: Float64Array) => (Math.sqrt(dot(vector, vector, 0)) || 1) * unit;
    const calibrated = (cosine: number) => (cosine - scale[0]) / (scale[1] - scale[0]);
    const toMean = (word: Embedded, { mean }: Cluster) =>
      meanStep * (products(word, mean)[0] as number);
    const length = divisor(whole);
    const ranked = clusters
      .map((cluster) => {
        const mean = sum(words, (word) => toMean(word, cluster));
        return { cluster, mean, worth: promise(cluster, mean / length) };
      })
      .sort((a, b) => b.worth - a.worth);
    const read = await all(ranked.slice(0, probes), ({ cluster }) =>
      this.#cluster(cluster.number).catch(unavailable),
    );

    const similarities = new Float64Array(clusters.at(-1)?.end ?? 0);
    ranked.forEach(({ cluster: { first, end }, mean }, at) => {
      const [own, rows] = [similarities.subarray(first, end), read[at]];
      if (rows) {
        for (const word of words) addTo(own, products(word, rows));
        own.set(own.map((difference) => calibrated((mean + difference) / length)));
      } else own.fill(calibrated(mean / length));
    });
    const readRows = new Map(read.map((rows, at) => [ranked[at]?.cluster, rows]));
    const byItself = (word: Embedded) => {
      const length = divisor(word.vector);
      const similarity = ({ id }: Doc) => {
        const cluster = clusters[lastBegun(clusters, ({ first }) => first <= id)] as Cluster;
        const rows = readRows.get(cluster);
        const difference = rows ? (products(word, rows)[id - cluster.first] as number) : 0;
        return calibrated((toMean(word, cluster) + difference) / length);
      };
      return { word: word.word, similarity };
    };
    return { similarities, words: words.map(byItself) };
  }
}

function products({ vector, products }: Embedded, rows: Int8Array): Float64Array {
  return ensure(products, rows, () =>
    new Float64Array(rows.length / vector.length).map((_, row) => dot(vector, rows, row)),
  );
}

/** A byte holds two dimensions. */
const level = (codes: Uint8Array, dim: number) =>
  (((codes[dim >> 1] as number) >> ((dim % 2) * 4)) & 15) - LEVELS;

function addTo(total: Float64Array, values: Float64Array): void {
  for (let at = 0; at < total.length; at++)
    total[at] = (total[at] as number) + (values[at] as number);
}

function dot(vector: Float64Array, rows: Int8Array | Float64Array, row: number): number {
  let total = 0;
  for (let dim = 0, at = row * vector.length; dim < vector.length; dim++, at++) {
    total += (vector[dim] as number) * (rows[at] as number);
  }
  return total;
}
