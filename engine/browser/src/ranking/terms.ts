// The query's terms against every page. The twin of search/blend/terms.py.

import { HEADING, LINK, OUTLINE, TITLE } from "../fields";
import type { Doc } from "../files/documents";
import type { Reader } from "../files/reader";
import type { Scope } from "../files/scope";
import type { Span } from "../files/terms";
import { all, ensure, memo, sum } from "../lists";
import type { Constants } from "../manifest";
import type { Query, Term } from "../text/query";
import { idf, lengthNorm, saturate } from "./bm25";

/** A term's own stem, or one that counts for it. */
export interface Stem {
  stem: string;
  term: number;
  inFull: boolean;
  /** By field, how much an occurrence counts. */
  credits: number[];
  spans: Span[];
}

/** What one page has of one term. */
interface Frequencies {
  tf: number;
  titleTf: number;
  linkTf: number;
  /** One bit for each field that holds it. */
  fields: number;
}

export interface WeighedTerm extends Term {
  /** Of the query's idf. */
  share: number;
  /** The pages that hold it. Stop words are too common to be counted. */
  pages: Map<Doc, Frequencies>;
}

const REMEMBERED_TERMS = 256;
const knownPages = memo<Map<Doc, Frequencies>>(REMEMBERED_TERMS);

export function shortened(query: Query, most: number): Query {
  return {
    ...query,
    terms: query.terms.slice(0, most),
    sequence: query.sequence.filter((term) => term < most),
    expansions: query.expansions.filter(({ term }) => term < most),
  };
}

/** Those of the stop words, or those of the other terms. */
export function readStems(query: Query, reader: Reader, minor: boolean): Promise<Stem[]> {
  const { field_weights, name_fields, optional_credit } = reader.manifest.constants;
  const wanted = [
    ...query.terms.map(({ stem, minor }, term) => ({ stem, term, inFull: !minor, credit: 1 })),
    ...query.expansions.map(({ stem, term, kind, needed }) => {
      const inFull = needed || kind !== "completion";
      return { stem, term, inFull, credit: needed ? 1 : optional_credit };
    }),
  ].filter(({ term }) => query.terms[term]?.minor === minor);
  return all(wanted, async ({ stem, term, inFull, credit }) => ({
    stem,
    term,
    inFull,
    credits: field_weights.map((_, field) => (inFull || name_fields.includes(field) ? credit : 0)),
    spans: (await reader.terms.entry(stem, inFull)).spans,
  }));
}

export class QueryPostings {
  readonly terms: WeighedTerm[];
  readonly major: WeighedTerm[];
  /** By doc id. */
  readonly bm25f: Float64Array;
  /** By doc id: the first pass by words alone. */
  readonly keywordScores: Float64Array;

  constructor(
    readonly query: Query,
    stems: Stem[],
    readonly scope: Scope,
    readonly constants: Constants,
  ) {
    const { k1, minor_idf, unseen_pages, first_pass_coverage, first_pass_title } = constants;
    this.terms = query.terms.map((term, at) => {
      const own = stems.filter((stem) => stem.term === at);
      const key = own.map(({ stem, inFull, credits }) => `${stem} ${inFull} ${credits[TITLE]}`);
      const pages = knownPages(scope, key.join(" "), () => this.#frequencies(own));
      const share = term.minor ? minor_idf : idf(scope.docs.length + unseen_pages, pages.size);
      return { ...term, pages, share };
    });
    const mass = sum(this.terms, (term) => term.share);
    for (const term of this.terms) term.share /= mass;
    this.major = this.terms.filter((term) => !term.minor);
    const bm25f = new Float64Array(scope.byId.length);
    const keywordScores = new Float64Array(bm25f.length);
    for (const { share, pages } of this.major) {
      pages.forEach(({ tf, titleTf }, { id }) => {
        const inPage = saturate(tf, k1);
        const inAll = inPage + first_pass_coverage + first_pass_title * saturate(titleTf, k1);
        bm25f[id] = (bm25f[id] as number) + share * inPage;
        keywordScores[id] = (keywordScores[id] as number) + share * inAll;
      });
    }
    this.bm25f = bm25f;
    this.keywordScores = keywordScores;
  }

  #frequencies(stems: Stem[]): Map<Doc, Frequencies> {
    const pages = new Map<Doc, Frequencies>();
    const none = () => ({ tf: 0, titleTf: 0, linkTf: 0, fields: 0 });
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
        found.fields |= 1 << field;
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
}
