// The twin of search/blend/features.py, which says what each feature means.

import { HEADING, KEYWORD, TITLE } from "../fields";
import type { Comparison } from "../files/vectors";
import { max, sum } from "../lists";
import { saturate } from "./bm25";
import { of } from "./candidates";
import type { Name, Occurrence, Page, Section, TermInPage, TermInSection } from "./matches";
import type { QueryPostings, WeighedTerm } from "./terms";

export type Formulas<T> = Record<string, (subject: T) => number>;

/** The sum over the query's terms of a value times the term's share. */
function weigh<T extends TermInPage>(terms: T[], value: (term: T) => number): number {
  let total = 0;
  for (const each of terms) total += each.term.share * value(each);
  return total;
}

const fit = (names: Name[], ofHeading: boolean) =>
  max(names, ({ field, share, fill }) => ((field === HEADING) === ofHeading ? share * fill : 0), 0);

export function sectionFeatures(postings: QueryPostings): Formulas<Section> {
  const { k1, window, section_title_weight, passage_power, verbatim_words, title_power } =
    postings.constants;
  const pairs = pairsOf(postings);
  const pairWeight = sum([...pairs.values()], ({ weight }) => weight);
  const trail = ({ terms }: Section) => weigh(terms, (t) => t.inTrail);

  function passage(section: Section): number {
    let best = 0;
    for (const found of section.runningText) {
      for (let first = 0; first < found.length; first++) {
        const end = (found[first] as Occurrence).offset + window;
        // A query has at most 32 terms, so one bit marks each.
        let seen = 0;
        let gain = 0;
        for (let at = first; at < found.length; at++) {
          const { term, offset } = found[at] as Occurrence;
          if (offset >= end) break;
          const { term: weighed, inTrail } = section.terms[term] as TermInSection;
          if (!(seen & (1 << term))) gain += weighed.share * (1 - inTrail);
          seen |= 1 << term;
        }
        best = Math.max(best, gain);
      }
    }
    return (trail(section) + best) ** passage_power;
  }

  /** The pair that an occurrence makes with the one before it, if they are as close as typed. */
  function pairEndingAt(found: Occurrence[], at: number): Pair | undefined {
    const a = found[at - 1] as Occurrence;
    const b = found[at] as Occurrence;
    const pair = pairs.get(a.term * postings.terms.length + b.term);
    return pair && b.offset - a.offset <= pair.gap ? pair : undefined;
  }

  function phrase({ runningText }: Section): number {
    const held: Pair[] = [];
    for (const found of runningText) {
      for (let at = 1; at < found.length; at++) {
        const pair = pairEndingAt(found, at);
        if (pair && !held.includes(pair)) held.push(pair);
      }
    }
    return sum(held, ({ weight }) => weight / pairWeight);
  }

  function verbatim({ runningText }: Section): number {
    const [chance, certain] = verbatim_words;
    let longest = chance;
    for (const found of runningText) {
      for (let at = 1, words = 1; at < found.length; at++) {
        words = pairEndingAt(found, at) ? words + 1 : 1;
        longest = Math.max(longest, words);
      }
    }
    return Math.min((longest - chance) / (certain - chance), 1);
  }

  return {
    section: ({ terms }) =>
      weigh(terms, (t) => saturate(t.ownTf + section_title_weight * t.inTitle + t.inLocation, k1)),
    passage,
    phrase,
    verbatim,
    heading: ({ names }) => fit(names, true),
    trail,
    late: ({ number }) => -Math.log1p(number),
    titled: ({ number, terms }) => (number ? 0 : weigh(terms, (t) => t.inOwnTitle) ** title_power),
  };
}

/** Two neighbouring words that matter: how far apart they were typed, and the lesser share. */
interface Pair {
  gap: number;
  weight: number;
}

function pairsOf({ query, terms }: QueryPostings): Map<number, Pair> {
  const pairs = new Map<number, Pair>();
  let last: { term: number; at: number; share: number } | undefined;
  query.sequence.forEach((term, at) => {
    const { minor, share } = terms[term] as WeighedTerm;
    if (minor) return;
    if (last) {
      const pair = { gap: at - last.at, weight: Math.min(last.share, share) };
      pairs.set(last.term * terms.length + term, pair);
    }
    last = { term, at, share };
  });
  return pairs;
}

export function pageFeatures(
  postings: QueryPostings,
  pages: Page[],
  meaning?: Comparison,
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
  const usual = max(postings.terms, ({ share }) => share);
  const roots = (meaning?.words ?? []).map(({ word, similarity }) => {
    const share = postings.terms.find((term) => term.word === word)?.share ?? usual;
    return { similarity, weight: Math.sqrt(share) };
  });
  const total = sum(roots, ({ weight }) => weight);
  const words = roots.map(({ similarity, weight }) => ({ similarity, weight: weight / total }));
  return {
    title: ({ names }) => fit(names, false) ** title_power,
    keyword: (page) => +winners.includes(page),
    location: ({ terms }) => weigh(terms, (t) => t.inLocation * (1 - t.inTitle)),
    summary: ({ terms }) => weigh(terms, (t) => Math.max(t.inTitle, t.inSummary)),
    page: ({ doc }) => bm25f(doc),
    spelling: ({ doc }) => sum(identifiers, (t) => (t.pages.has(doc) ? 0 : -t.share)),
    links: ({ doc, terms }) =>
      weigh(terms, (t) => saturate(t.term.pages.get(doc)?.linkTf ?? 0, k1)),
    inbound: ({ doc }) => Math.log1p(doc.inbound),
    news: ({ doc }) => -doc.isNews,
    edition: ({ doc }) =>
      -doc.inEdition * (rival_share * bm25f(doc) <= mainBest ? rivalled_edition : 1),
    age: ({ doc }) => -doc.age,
    centroid: ({ doc }) => Math.max(meaning?.similarities[doc.id] ?? 0, 0),
    centroid_by_word: ({ doc }) =>
      sum(words, ({ similarity, weight }) => weight * Math.sqrt(Math.max(similarity(doc), 0))),
  };
}
