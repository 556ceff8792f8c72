// The twin of search/blend/scoring.py. The keys of the weights say which features count.

import type { Comparison } from "../files/vectors";
import { max } from "../lists";
import type { StageWeights, Weights } from "../manifest";
import { rounded } from "./candidates";
import { pageFeatures, sectionFeatures } from "./features";
import type { Page } from "./matches";
import type { QueryPostings } from "./terms";

const BY_MEANING = ["centroid", "centroid_by_word"];

export type Values = Record<string, number>;

export interface Scored extends Page {
  values: Values;
  score: number;
}

export function valuesOf(weights: Weights, value: (name: string) => number | undefined): Values {
  const values: Values = {};
  for (const name in weights) values[name] = value(name) ?? NaN;
  return values;
}

export function weighted(values: Values, weights: Weights): number {
  let total = 0;
  for (const name in weights) total += (weights[name] as number) * (values[name] ?? 0);
  return total;
}

export function scorePages(
  postings: QueryPostings,
  pages: Page[],
  fitted: StageWeights,
  meaningWeight: number,
  meaning?: Comparison,
): Scored[] {
  const { constants } = postings;
  const isLiteral = pages.some((page) => page.isWhole);
  const weights = { ...(isLiteral ? fitted.literal : fitted.loose), ...constants.fixed_weights };
  for (const name of BY_MEANING) if (weights[name]) weights[name] *= meaningWeight;
  const [ofPage, ofSection] = [pageFeatures(postings, pages, meaning), sectionFeatures(postings)];
  return pages.map((page) => {
    const values = valuesOf(weights, (name) => {
      const bySection = ofSection[name];
      return bySection ? max(page.sections, bySection) : ofPage[name]?.(page);
    });
    return { ...page, values, score: rounded(weighted(values, weights), constants) };
  });
}
