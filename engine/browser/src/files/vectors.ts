// The twin of export/published/page_vectors.py and word_vectors.py.

import { all } from "../lists";
import type { Model } from "../manifest";
import type { Analyzer } from "../text/analyzer";
import { pieces } from "../text/strings";
import type { Cluster } from "./documents";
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

export interface Comparison {
  /** To each page, by doc id. */
  similarities: Float64Array;
  /** For each word of the query, that of the closest page. */
  ofWords(): number[];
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

  async #word(word: string): Promise<Word | undefined> {
    return (await this.#terms.words(this.#analyzer.stem(word))).get(word);
  }

  knows = async (word: string): Promise<boolean> => !!(await this.#word(word))?.isToken;

  /** The vector of each word of a text. */
  embed(text: string): Promise<Float64Array[]> {
    const words = pieces(text).flatMap((piece) => this.#analyzer.words(piece)[0]);
    return all(words, async (word) => {
      const whole = await this.#word(word);
      const total = new Float64Array(this.model.dims);
      for (const each of whole ? [whole] : await this.#inTokens(word).catch(unavailable)) {
        if (each?.scale) addTo(total, (dim) => each.scale * level(each.codes, dim));
      }
      return total;
    });
  }

  /** WordPiece: the longest token that starts the word, and so on. */
  async #inTokens(word: string): Promise<(Word | undefined)[]> {
    const tokens: string[] = [];
    const rest = [...word];
    if (rest.length > this.model.longestWord) return [];
    this.#tokens(startKey(CONTINUATION)).catch(() => {});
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
    words: Float64Array[],
    clusters: Cluster[],
    promise: (cluster: Cluster, cosine: number) => number,
  ): Promise<Comparison> {
    const { dims, unit, meanStep, probes, scale } = this.model;
    const whole = new Float64Array(dims);
    for (const word of words) addTo(whole, (dim) => word[dim] as number);
    const divisor = (vector: Float64Array) => (Math.sqrt(dot(vector, vector)) || 1) * unit;
    const wholeDivisor = divisor(whole);
    const probed = clusters
      .map(
        (each) => [each, promise(each, (meanStep * dot(whole, each.mean)) / wholeDivisor)] as const,
      )
      .sort(([, a], [, b]) => b - a)
      .slice(0, probes);
    const read = new Map(
      await all(
        probed,
        async ([each]) => [each, await this.#cluster(each.number).catch(unavailable)] as const,
      ),
    );

    const similaritiesTo = (vector: Float64Array) => {
      const [similarities, length] = [new Float64Array(clusters.at(-1)?.end ?? 0), divisor(vector)];
      for (const cluster of clusters) {
        const [mean, differences] = [meanStep * dot(vector, cluster.mean), read.get(cluster)];
        for (let doc = cluster.first; doc < cluster.end; doc++) {
          const own = differences ? dot(vector, differences, (doc - cluster.first) * dims) : 0;
          similarities[doc] = ((mean + own) / length - scale[0]) / (scale[1] - scale[0]);
        }
      }
      return similarities;
    };
    const closest = (word: Float64Array) =>
      similaritiesTo(word)
        .subarray(clusters[0]?.first)
        .reduce((a, b) => Math.max(a, b));
    return {
      similarities: similaritiesTo(whole),
      ofWords: () => (words.length ? words : [whole]).map(closest),
    };
  }
}

/** A byte holds two dimensions. */
const level = (codes: Uint8Array, dim: number) =>
  (((codes[dim >> 1] as number) >> ((dim % 2) * 4)) & 15) - LEVELS;

function addTo(total: Float64Array, value: (dim: number) => number): void {
  for (let dim = 0; dim < total.length; dim++) total[dim] = (total[dim] as number) + value(dim);
}

function dot(vector: Float64Array, rows: Int8Array | Float64Array, start = 0): number {
  let total = 0;
  for (let dim = 0; dim < vector.length; dim++) {
    total += (vector[dim] as number) * (rows[start + dim] as number);
  }
  return total;
}
