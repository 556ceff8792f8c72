// The twin of search/blend/relevance.py.

import { max, sum } from "../lists";
import type { Weights } from "../manifest";
import { rounded } from "./candidates";
import type { Meaning } from "./meaning";
import { type Scored, type Values, weighted } from "./scoring";
import type { QueryPostings } from "./terms";

export function isUnheardOf({ major }: QueryPostings, meaning?: Meaning): boolean {
  return !major.some(({ pages }) => pages.size) && !meaning?.isKnown;
}

export function relevanceFeatures(
  { query, major, scope, constants }: QueryPostings,
  pages: Scored[],
  meaning?: Meaning,
): Values {
  const known = sum(major, (term) => +(term.pages.size > 0));
  const found: Values = {
    bias: 1,
    known_words: Math.log1p(known),
    no_word: +!known,
    stop_words: Math.log1p(query.terms.length - major.length),
    site_size: Math.log1p(Math.min(scope.wordCount, constants.largest_fitted_site)),
    guessed: +(query.corrections.size > 0 || query.cutShort),
  };
  for (const name of ["section", "passage", "phrase", "verbatim", "centroid"]) {
    found[name] = max(pages, ({ values }) => values[name] ?? 0);
  }
  if (meaning) {
    const best = meaning.words.map(({ similarity }) => max(pages, ({ doc }) => similarity(doc)));
    const alone = best.length ? best : [0];
    found.average_word = sum(alone, (each) => each) / alone.length;
    found.oddest_word = Math.min(...alone);
  }
  return Object.fromEntries(
    Object.entries(found).map(([name, value]) => [name, rounded(value, constants)]),
  );
}

export const chance = (features: Values, weights: Weights): number =>
  1 / (1 + Math.exp(-weighted(features, weights)));
