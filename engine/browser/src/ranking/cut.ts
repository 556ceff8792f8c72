// Which pages and sections are shown. The twin of search/blend/cut.py.

import { OUTLINE } from "../fields";
import { max } from "../lists";
import type { Constants, Weights } from "../manifest";
import { of, rounded } from "./candidates";
import type { Formulas } from "./features";
import type { Page, Section } from "./matches";
import { type Scored, valuesOf, weighted } from "./scoring";
import type { QueryPostings } from "./terms";

/** The results, best first, with only the best version of each page. */
export function listed({ bm25f, query, constants }: QueryPostings, pages: Scored[]): Scored[] {
  const least = max(pages, ({ score }) => score) - constants.tail;
  const worthListing = pages
    .filter(({ doc, isWhole, score, values }) => {
      const isRelated = of(bm25f)(doc) > 0 || (values.centroid ?? 0) >= constants.related;
      return isWhole || query.phrases.length || (score >= least && isRelated);
    })
    .sort((a, b) => b.score - a.score);
  if (!worthListing.some(({ doc }) => doc.age)) return worthListing;
  const originals = worthListing.map(({ doc }) => doc.original);
  return worthListing.filter(
    ({ doc }, at) => !doc.original || originals.indexOf(doc.original) === at,
  );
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
