// The twin of export/published/page_vectors.py and word_vectors.py.

import { all, ensure, lastBegun, memo, sum } from "../lists";
import type { Model } from "../manifest";
import type { Analyzer } from "../text/analyzer";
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

/** The clusters that were read, with how their pages differ from their means. */
type Probed = Map<Cluster, Int8Array>;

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

  /** Starts on some clusters, if every query will read them all. */
  preload(clusters: Cluster[]): void {
    if (clusters.length > this.model.probes) return;
    for (const { number } of clusters) this.#cluster(number).catch(() => {});
  }

  /** Starts on the lists that cutting a word into tokens needs. */
  expect(word: string): void {
    for (const start of [word, CONTINUATION]) this.#tokens(startKey(start)).catch(() => {});
  }

  async #word(word: string): Promise<Word | undefined> {
    return (await this.#terms.words(this.#analyzer.stem(word))).get(word);
  }

  knows = async (word: string): Promise<boolean> => !!(await this.#word(word))?.isToken;

  embed(words: string[]): Promise<Embedded[]> {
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

  /** Reads the best clusters. `promise` adds what else speaks for one to its mean's cosine. */
  async probe(
    words: Embedded[],
    clusters: Cluster[],
    promise: (cluster: Cluster, cosine: number) => number,
  ): Promise<Probed> {
    const length = this.#length(words);
    const best = clusters
      .map((cluster) => ({
        cluster,
        worth: promise(cluster, this.#toMean(words, cluster) / length),
      }))
      .sort((a, b) => b.worth - a.worth)
      .slice(0, this.model.probes);
    const read = async ({ cluster }: { cluster: Cluster }) =>
      [cluster, await this.#cluster(cluster.number).catch(unavailable)] as const;
    return new Map(await all(best, read));
  }

  compare(words: Embedded[], clusters: Cluster[], probed: Probed): Comparison {
    const [unrelated, related] = this.model.scale;
    const calibrated = (cosine: number) => (cosine - unrelated) / (related - unrelated);
    const length = this.#length(words);
    const similarities = new Float64Array(clusters.at(-1)?.end ?? 0);
    for (const cluster of clusters) {
      const own = similarities.subarray(cluster.first, cluster.end);
      const [mean, rows] = [this.#toMean(words, cluster), probed.get(cluster)];
      if (rows) {
        for (const word of words) addTo(own, products(word, rows));
        own.set(own.map((difference) => calibrated((mean + difference) / length)));
      } else own.fill(calibrated(mean / length));
    }
    const byItself = (word: Embedded) => {
      const length = this.#length([word]);
      const similarity = ({ id }: Doc) => {
        const cluster = clusters[lastBegun(clusters, ({ first }) => first <= id)] as Cluster;
        const rows = probed.get(cluster);
        const difference = rows ? (products(word, rows)[id - cluster.first] as number) : 0;
        return calibrated((this.#toMean([word], cluster) + difference) / length);
      };
      return { word: word.word, similarity };
    };
    return { similarities, words: words.map(byItself) };
  }

  #toMean(words: Embedded[], { mean }: Cluster): number {
    return this.model.meanStep * sum(words, (word) => products(word, mean)[0] as number);
  }

  /** What turns the product of the words' sum with a page into a cosine. */
  #length(words: Embedded[]): number {
    const total = new Float64Array(this.model.dims);
    for (const { vector } of words) addTo(total, vector);
    return (Math.sqrt(dot(total, total, 0)) || 1) * this.model.unit;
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
