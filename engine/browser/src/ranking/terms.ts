// The query's terms against every page. The twin of search/blend/terms.py.

import { HEADING, KEYWORD, LINK, OUTLINE, TITLE } from "../fields";
import type { Doc } from "../files/documents";
import type { Reader } from "../files/reader";
import type { Scope } from "../files/scope";
import type { Span } from "../files/terms";
import { all, ensure, sum } from "../lists";
import type { Constants } from "../manifest";
import type { Query, Term } from "../text/query";
import { idf, lengthNorm, saturate } from "./bm25";

/** A term's own stem, or one that counts for it. */
export interface Stem {
  stem: string;
  term: number;
  /** By field, how much an occurrence counts. */
  credits: number[];
  spans: Span[];
}

/** What one page has of one term. */
interface Frequencies {
  tf: number;
  titleTf: number;
  linkTf: number;
  inKeywords: boolean;
}

export interface WeighedTerm extends Term {
  /** Of the query's idf. */
  share: number;
  /** The pages that hold it. Stop words are too common to be counted. */
  pages: Map<Doc, Frequencies>;
}

export function shortened(query: Query, most: number): Query {
  return {
    ...query,
    terms: query.terms.slice(0, most),
    sequence: query.sequence.filter((term) => term < most),
    expansions: query.expansions.filter(({ term }) => term < most),
  };
}

export function readStems(query: Query, reader: Reader): Promise<Stem[]> {
  const { field_weights, name_fields, optional_credit } = reader.manifest.constants;
  const wanted = [
    ...query.terms.map(({ stem, minor }, term) => ({ stem, term, inFull: !minor, credit: 1 })),
    ...query.expansions.map(({ stem, term, kind, needed }) => {
      const inFull = needed || kind !== "completion";
      return { stem, term, inFull, credit: needed ? 1 : optional_credit };
    }),
  ];
  return all(wanted, async ({ stem, term, inFull, credit }) => ({
    stem,
    term,
    credits: field_weights.map((_, field) => (inFull || name_fields.includes(field) ? credit : 0)),
    spans: (await reader.terms.entry(stem, inFull)).spans,
  }));
}

export class QueryPostings {
  readonly terms: WeighedTerm[];
  readonly major: WeighedTerm[];
  /** These three are by doc id. */
  readonly bm25f: Float64Array;
  readonly coverage: Float64Array;
  readonly titleScores: Float64Array;

  constructor(
    readonly query: Query,
    readonly stems: Stem[],
    readonly scope: Scope,
    readonly constants: Constants,
  ) {
    const { k1, minor_idf, unseen_pages } = constants;
    this.terms = query.terms.map((term, at) => {
      const pages = this.#frequencies(stems.filter((stem) => stem.term === at && !term.minor));
      const share = term.minor ? minor_idf : idf(scope.docs.length + unseen_pages, pages.size);
      return { ...term, pages, share };
    });
    const mass = sum(this.terms, (term) => term.share);
    for (const term of this.terms) term.share /= mass;
    this.major = this.terms.filter((term) => !term.minor);
    this.bm25f = this.#byDoc(({ tf }) => saturate(tf, k1));
    this.coverage = this.#byDoc(() => 1);
    this.titleScores = this.#byDoc(({ titleTf }) => saturate(titleTf, k1));
  }

  #frequencies(stems: Stem[]): Map<Doc, Frequencies> {
    const pages = new Map<Doc, Frequencies>();
    const none = () => ({ tf: 0, titleTf: 0, linkTf: 0, inKeywords: false });
    for (const { credits, spans } of stems) {
      for (const { doc: id, field, count } of spans) {
        const doc = this.scope.byId[id];
        const credit = credits[field];
        // A page has the words of its outline in its headings already.
        if (!doc || !credit || field === OUTLINE) continue;
        const tf = count * credit * this.#tfOfOne(doc, field);
        const found = ensure(pages, doc, none);
        found.tf += tf;
        if (field === LINK) found.linkTf += tf;
        if (field === KEYWORD) found.inKeywords = true;
        if (this.constants.title_fields.includes(field)) found.titleTf += tf;
      }
    }
    return pages;
  }

  #tfOfOne(doc: Doc, field: number): number {
    const { b, field_weights, usual_title } = this.constants;
    const { docs, wordCount, meanInbound } = this.scope;
    const weight = field_weights[field] as number;
    if (field === TITLE) return weight / lengthNorm(doc.titleLength, usual_title, b);
    if (field === LINK) return weight / lengthNorm(doc.inbound, meanInbound, b);
    if (field < HEADING) return weight;
    return weight / lengthNorm(doc.textLength, wordCount / docs.length, b);
  }

  #byDoc(value: (found: Frequencies) => number): Float64Array {
    const totals = new Float64Array(this.scope.byId.length);
    for (const { share, pages } of this.major) {
      pages.forEach((found, { id }) => {
        totals[id] = (totals[id] as number) + share * value(found);
      });
    }
    return totals;
  }
}
