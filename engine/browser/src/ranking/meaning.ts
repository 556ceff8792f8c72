// What the model adds to a search, and when it is left out. The twin of search/blend/meaning.py.

import type { Doc } from "../files/documents";
import type { Reader } from "../files/reader";
import type { Comparison, Embedded, Vectors } from "../files/vectors";
import { all, max, sum } from "../lists";
import { firstPass, of, rounded } from "./candidates";
import type { QueryPostings } from "./terms";

/** What the model makes of a query. */
export interface Meaning extends Comparison {
  /** Whether a word that matters is whole in the model's vocabulary. */
  isKnown: boolean;
}

/** `subject` is the words but for stop words, and chooses the clusters. */
export async function meaningOf(
  postings: QueryPostings,
  words: string[],
  subject: Embedded[],
  vectors: Vectors,
): Promise<Meaning> {
  const { scope, major, constants } = postings;
  const byWords = firstPass(postings);
  const bestByWords = (first: number, end: number) => {
    let best = -Infinity;
    for (let doc = first; doc < end; doc++) best = Math.max(best, byWords[doc] as number);
    return best;
  };
  const [probed, embedded, known] = await Promise.all([
    vectors.probe(subject, scope.clusters, ({ first, end }, cosine) =>
      rounded(cosine + bestByWords(first, end), constants),
    ),
    vectors.embed(words),
    all(major, ({ word }) => vectors.knows(word)),
  ]);
  return { ...vectors.compare(embedded, scope.clusters, probed), isKnown: known.includes(true) };
}

/** Whether the query is in a language that the model and the fitted weights do not know. */
export function isForeign(postings: QueryPostings, { analyzer }: Reader): boolean {
  const { scope, query, major, constants } = postings;
  if (scope.mostlyForeign || !analyzer.isLatin(query.text)) return true;
  const onlyInForeignPages = major.some(
    ({ pages }) => pages.size && [...pages.keys()].every((doc) => doc.isForeign),
  );
  if (!onlyInForeignPages) return false;
  const bm25f = of(postings.bm25f);
  const highest = max(scope.docs, bm25f);
  const best = scope.docs.filter((doc) => bm25f(doc) === highest);
  const coverage = (doc: Doc) => sum(major, ({ share, pages }) => (pages.has(doc) ? share : 0));
  return best.every((doc) => doc.isForeign) && max(best, coverage) >= constants.foreign_coverage;
}
