// The twin of search/blend/scoring.py. The keys of the weights say which features count.

import { OUTLINE } from "../fields";
import type { Comparison } from "../files/vectors";
import { max } from "../lists";
import type { Constants, StageWeights, Weights } from "../manifest";
import { rounded } from "./candidates";
import { type Formulas, pageFeatures, sectionFeatures } from "./features";
import type { Page, Section } from "./matches";
import type { QueryPostings } from "./terms";

const BY_MEANING = ["centroid", "centroid_by_word"];

export type Values = Record<string, number>;

export interface Scored extends Page {
  values: Values;
  score: number;
}

function valuesOf(weights: Weights, value: (name: string) => number | undefined): Values {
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

/** The best section, and those close behind it that answer by themselves. */
export function bestSections(
  page: Page,
  formulas: Formulas<Section>,
  weights: Weights,
  constants: Constants,
): number[] {
  const outlineWeight = constants.field_weights[OUTLINE] as number;
  const scored = page.sections.map((section) => {
    const values = valuesOf(weights, (name) => formulas[name]?.(section));
    const inText = section.terms.some(
      (t) => !t.term.minor && (t.ownTf - outlineWeight * t.inOutline) * (1 - t.inTitle) > 0,
    );
    const score = rounded(weighted(values, weights), constants);
    return { number: section.number, score, answers: inText || !!values.heading };
  });
  const best = max(scored, ({ score }) => score);
  return scored
    .sort((a, b) => b.score - a.score || a.number - b.number)
    .filter(
      (each, at) =>
        !at || (each.answers && each.number && best - each.score <= constants.section_tail),
    )
    .slice(0, constants.sections)
    .map(({ number }) => number);
}
