// The twin of search/blend/candidates.py.

import { HEADING, KEYWORD } from "../fields";
import type { Doc } from "../files/documents";
import type { Constants } from "../manifest";
import type { QueryPostings } from "./terms";

export type Measure = (doc: Doc) => number;

export const of =
  (values: Float64Array): Measure =>
  (doc) =>
    values[doc.id] as number;

/** Scores are rounded, so that the order of a sum cannot break a tie. */
export const rounded = (score: number, { digits }: Constants): number =>
  Math.round(score * 10 ** digits) / 10 ** digits;

/** The first pass by doc id, not yet rounded. */
export function firstPass(
  { scope, keywordScores, constants }: QueryPostings,
  byMeaning?: Float64Array,
): Float64Array {
  const { first_pass_edition, first_pass_meaning } = constants;
  const scores = keywordScores.slice();
  for (const { id, inEdition } of scope.docs) {
    const meaning = byMeaning ? first_pass_meaning * (byMeaning[id] as number) : 0;
    scores[id] = (scores[id] as number) - (inEdition ? first_pass_edition : 0) + meaning;
  }
  return scores;
}

/** The pages that hold every word that matters. */
export function completePages({ major, scope }: QueryPostings): Doc[] {
  const [rarest] = [...major].sort((a, b) => a.pages.size - b.pages.size);
  const docs = rarest ? [...rarest.pages.keys()] : scope.docs;
  return docs.filter((doc) => major.every(({ pages }) => pages.has(doc)));
}

/** The best pages, the best `preferred` ones, and the best with every word in one field. */
export function select(
  { major, constants }: QueryPostings,
  scores: Float64Array,
  eligible: Doc[],
  complete: Doc[],
  preferred: Doc[],
): Doc[] {
  const completeIn = (field: number) =>
    complete.filter(
      (doc) =>
        major.length && major.every(({ pages }) => (pages.get(doc)?.fields ?? 0) & (1 << field)),
    );
  const chosen = new Set([
    ...top(eligible, scores, constants.candidates, constants),
    ...top(preferred, scores, constants.complete_candidates, constants),
    ...top(completeIn(HEADING), scores, constants.complete_candidates, constants),
    ...top(completeIn(KEYWORD), scores, constants.candidates, constants),
  ]);
  return [...chosen].sort((a, b) => a.id - b.id);
}

function top(docs: Doc[], scores: Float64Array, count: number, { digits }: Constants): Doc[] {
  const leaders: { doc: Doc; score: number }[] = [];
  const unit = 10 ** digits;
  let least = -Infinity;
  for (const doc of docs) {
    const score = Math.round((scores[doc.id] as number) * unit);
    if (score < least) continue;
    const ahead = leaders.findLastIndex(
      (other) => (other.score - score || doc.id - other.doc.id) > 0,
    );
    leaders.splice(ahead + 1, 0, { doc, score });
    if (leaders.length > count) least = leaders.pop()?.score as number;
  }
  return leaders.map(({ doc }) => doc);
}
