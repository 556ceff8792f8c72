// The twin of search/blend/features.py, which says what each feature means.

import { HEADING, KEYWORD, TITLE } from "../fields";
import { max, sum } from "../lists";
import { saturate } from "./bm25";
import { type Measure, of } from "./candidates";
import type { Name, Page, Section, TermInPage } from "./matches";
import type { QueryPostings } from "./terms";

export type Formulas<T> = Record<string, (subject: T) => number>;

/** The sum over the query's terms of a value times the term's share. */
const weigh = <T extends TermInPage>(terms: T[], value: (term: T) => number) =>
  sum(terms, (each) => each.term.share * value(each));

const fit = (names: Name[], ofHeading: boolean) =>
  max(names, ({ field, share, fill }) => ((field === HEADING) === ofHeading ? share * fill : 0), 0);

export function sectionFeatures(postings: QueryPostings): Formulas<Section> {
  const { k1, window, section_title_weight, passage_power, coverage_power, title_power } =
    postings.constants;
  const pairs = pairsOf(postings);
  const trail = ({ terms }: Section) => weigh(terms, (t) => t.inTrail);

  function passage(section: Section): number {
    let best = trail(section);
    const lastSeen = section.terms.map(() => 0);
    for (const found of section.runningText) {
      lastSeen.fill(Infinity);
      // Going backwards, a term is in the window from an occurrence if it was seen near enough.
      for (const { term, offset } of [...found].reverse()) {
        lastSeen[term] = offset;
        const share = sum(section.terms, ({ term, inTrail }, at) =>
          (lastSeen[at] as number) < offset + window ? term.share : term.share * inTrail,
        );
        best = Math.max(best, share);
      }
    }
    return best ** passage_power;
  }

  function phrase({ runningText }: Section): number {
    const held = pairs.filter(({ first, second, gap }) =>
      runningText.some((found) =>
        found.some(({ term, offset }, at) => {
          const next = found[at + 1];
          return term === first && next?.term === second && next.offset - offset <= gap;
        }),
      ),
    );
    return sum(held, ({ weight }) => weight / sum(pairs, (pair) => pair.weight));
  }

  return {
    section: ({ terms }) =>
      weigh(terms, (t) => saturate(t.ownTf + section_title_weight * t.inTitle + t.inLocation, k1)),
    passage,
    phrase,
    coverage: ({ terms }) => weigh(terms, (t) => +t.inReach) ** coverage_power,
    heading: ({ names }) => fit(names, true),
    trail,
    inner: ({ number }) => +(number > 0),
    titled: ({ number, terms }) => (number ? 0 : weigh(terms, (t) => t.inTitle) ** title_power),
  };
}

/** The neighbouring words that matter, how far apart they were typed, and the lesser share. */
function pairsOf({ query, terms }: QueryPostings) {
  const typed = query.sequence.flatMap((term, at) =>
    terms[term]?.minor ? [] : [{ term, at, share: terms[term]?.share ?? 0 }],
  );
  const pairs = typed.flatMap((a, place) => {
    const b = typed[place + 1];
    const weight = Math.min(a.share, b?.share ?? 0);
    return b ? [{ first: a.term, second: b.term, gap: b.at - a.at, weight }] : [];
  });
  return [...new Map(pairs.map((pair) => [`${pair.first} ${pair.second}`, pair])).values()];
}

export function pageFeatures(
  postings: QueryPostings,
  pages: Page[],
  similarity?: Measure,
): Formulas<Page> {
  const { k1, title_power, rival_share, rivalled_edition } = postings.constants;
  const bm25f = of(postings.bm25f);
  const identifiers = postings.terms.filter((term) => term.isIdentifier);
  const namedBy = (field: number) =>
    pages.filter(({ names }) => names.some((name) => name.isQuery && name.field === field));
  const claimed = namedBy(KEYWORD);
  const owners = namedBy(TITLE).filter(({ doc }) => !doc.inEdition);
  const winners = claimed.length && owners.length ? owners : claimed;
  const mainBest = pages.some(({ doc }) => doc.inEdition)
    ? max(postings.scope.docs, (doc) => (doc.inEdition ? 0 : bm25f(doc)))
    : 0;
  return {
    title: ({ names }) => fit(names, false) ** title_power,
    keyword: (page) => +winners.includes(page),
    location: ({ terms }) => weigh(terms, (t) => t.inLocation * (1 - t.inTitle)),
    summary: ({ terms }) => weigh(terms, (t) => Math.max(t.inTitle, t.inSummary)),
    page: ({ doc }) => bm25f(doc),
    spelling: ({ doc }) =>
      sum(identifiers, (t) => (t.pages.has(doc) ? 0 : -1 / identifiers.length)),
    links: ({ doc, terms }) =>
      weigh(terms, (t) => saturate(t.term.pages.get(doc)?.linkTf ?? 0, k1)),
    inbound: ({ doc }) => Math.log1p(doc.inbound),
    news: ({ doc }) => -doc.isNews,
    edition: ({ doc }) =>
      -doc.inEdition * (rival_share * bm25f(doc) <= mainBest ? rivalled_edition : 1),
    age: ({ doc }) => -doc.age,
    centroid: ({ doc }) => Math.max(similarity?.(doc) ?? 0, 0),
  };
}
