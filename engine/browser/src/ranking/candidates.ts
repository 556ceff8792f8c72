// The twin of search/blend/candidates.py.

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

/** The first pass by words alone, less what counts against an edition. */
export function keywordScores({ bm25f, coverage, titleScores, constants }: QueryPostings): Measure {
  return ({ id, inEdition }) =>
    (bm25f[id] as number) +
    constants.first_pass_coverage * (coverage[id] as number) +
    constants.first_pass_title * (titleScores[id] as number) -
    (inEdition ? constants.first_pass_edition : 0);
}

export function firstPass(postings: QueryPostings, byMeaning?: Measure): Measure {
  const [byWords, { constants }] = [keywordScores(postings), postings];
  return (doc) =>
    rounded(byWords(doc) + constants.first_pass_meaning * (byMeaning?.(doc) ?? 0), constants);
}

/** The pages that hold every word that matters. */
export function completePages({ major }: QueryPostings, allowed: Doc[]): Doc[] {
  return allowed.filter((doc) => major.every(({ pages }) => pages.has(doc)));
}

export function select(
  { major, constants }: QueryPostings,
  score: Measure,
  eligible: Doc[],
  complete: Doc[],
): Doc[] {
  const named = eligible.filter((doc) => major.every(({ pages }) => pages.get(doc)?.inKeywords));
  const chosen = new Set([
    ...top(eligible, score, constants.candidates),
    ...top(complete, score, constants.complete_candidates),
    ...top(named, score, constants.candidates),
  ]);
  return [...chosen].sort((a, b) => a.id - b.id);
}

/** `docs` ascend, so of two equal scores the earlier page stays. */
function top(docs: Doc[], measure: Measure, count: number): Doc[] {
  const leaders: { doc: Doc; score: number }[] = [];
  for (const doc of docs) {
    const score = measure(doc);
    if (score <= (leaders[count - 1]?.score ?? -Infinity)) continue;
    leaders.splice(leaders.findLastIndex((other) => other.score >= score) + 1, 0, { doc, score });
    leaders.length = Math.min(leaders.length, count);
  }
  return leaders.map(({ doc }) => doc);
}
