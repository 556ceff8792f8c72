// Where the query's terms stand in a few pages. The twin of search/blend/matches.py.

import * as Field from "../fields";
import type { Doc } from "../files/documents";
import { ensure, sum } from "../lists";
import { lengthNorm } from "./bm25";
import type { QueryPostings, WeighedTerm } from "./terms";

export interface Occurrence {
  /** Its place among the query's terms. */
  term: number;
  credit: number;
  offset: number;
}

/** A span, with the occurrences of all terms in reading order. */
export interface Span {
  field: number;
  section: number;
  length: number;
  found: Occurrence[];
}

/** A title, alias, keyword, slug or heading that holds a term. */
export interface Name {
  field: number;
  /** How much of the query it holds. */
  share: number;
  /** How much of it the query matches. */
  fill: number;
  isQuery: boolean;
}

/** How far one term is in each of a page's own places, up to 1. */
export interface TermInPage {
  term: WeighedTerm;
  inTitle: number;
  inLocation: number;
  inSummary: number;
}

export interface TermInSection extends TermInPage {
  ownTf: number;
  inOutline: number;
  inTrail: number;
  inReach: boolean;
}

export interface Section {
  number: number;
  terms: TermInSection[];
  names: Name[];
  /** The occurrences of the words that matter, span by span. */
  runningText: Occurrence[][];
}

export interface Page {
  doc: Doc;
  terms: TermInPage[];
  names: Name[];
  /** The top of the page, then the sections that hold a term. */
  sections: Section[];
  /** Whether one section has every word that matters in reach. */
  isWhole: boolean;
}

export function match(postings: QueryPostings, docs: Doc[]): Page[] {
  const byDoc: Map<number, Span>[] = new Array(postings.scope.byId.length);
  for (const { id } of docs) byDoc[id] = new Map();
  for (const { term, credits, spans } of postings.stems) {
    for (const { doc, field, part, length, offsets } of spans) {
      const [own, credit] = [byDoc[doc], credits[field]];
      if (!own || !credit || field === Field.LINK) continue;
      const section = field < Field.HEADING ? 0 : part;
      const make = (): Span => ({ field, section, length, found: [] });
      const { found } = ensure(own, part * Field.FIELDS + field, make);
      for (const offset of offsets) found.push({ term, credit, offset });
    }
  }
  return docs.map((doc) => pageOf(postings, doc, [...(byDoc[doc.id]?.values() ?? [])]));
}

function pageOf(postings: QueryPostings, doc: Doc, spans: Span[]): Page {
  const bySection = new Map<number, Span[]>([[0, []]]);
  for (const span of spans) {
    span.found.sort((a, b) => a.offset - b.offset);
    ensure(bySection, span.section, () => []).push(span);
  }
  const top = bySection.get(0) as Span[];
  const terms = postings.terms.map((term, at): TermInPage => {
    const inAny = (...fields: number[]) =>
      Math.max(...fields.map((field) => Math.min(1, credited(top, field, at))));
    return {
      term,
      inTitle: inAny(Field.TITLE, Field.ALIAS, Field.KEYWORD),
      inLocation: inAny(Field.SLUG, Field.LOCATION),
      inSummary: inAny(Field.TAGS, Field.DESCRIPTION),
    };
  });
  const sections = [...bySection]
    .sort(([a], [b]) => a - b)
    .map(([number, own]) => sectionOf(postings, terms, number, own));
  const isWhole = sections.some((each) => each.terms.every((t) => t.term.minor || t.inReach));
  return { doc, terms, names: sections.flatMap((each) => each.names), sections, isWhole };
}

/** The credits of a term's occurrences in one field. */
function credited(spans: Span[], field: number, term: number): number {
  let total = 0;
  for (const span of spans) {
    if (span.field !== field) continue;
    for (const each of span.found) if (each.term === term) total += each.credit;
  }
  return total;
}

function sectionOf(
  postings: QueryPostings,
  inPage: TermInPage[],
  number: number,
  spans: Span[],
): Section {
  const { field_weights, name_fields, section_b, usual_section } = postings.constants;
  const terms = inPage.map(({ term, inTitle, inLocation, inSummary }, at): TermInSection => {
    const inField = (field: number) => Math.min(1, credited(spans, field, at));
    // Text is normalised by length; elsewhere once is enough.
    const ownTf = sum(spans, ({ field, length }) => {
      if (field < Field.HEADING) return 0;
      const tf =
        field < Field.BODY
          ? inField(field)
          : credited(spans, field, at) / lengthNorm(length, usual_section, section_b);
      return tf * (field_weights[field] as number);
    });
    const inOutline = inField(Field.OUTLINE);
    const inTrail = Math.max(inField(Field.HEADING), inOutline, inTitle, inLocation);
    const inReach = ownTf + inTrail > 0;
    return { term, inTitle, inLocation, inSummary, ownTf, inOutline, inTrail, inReach };
  });
  const names = spans
    .filter(({ field }) => name_fields.includes(field) || field === Field.SLUG)
    .map((span) => nameOf(postings, span));
  const runningText = spans
    .filter(({ field }) => field !== Field.OUTLINE)
    .map(({ found }) => found.filter(({ term }) => !postings.terms[term]?.minor));
  return { number, terms, names, runningText };
}

function nameOf({ terms, query, constants }: QueryPostings, { field, length, found }: Span): Name {
  const [holds, fills] = [terms.map(() => 0), terms.map(() => 0)];
  for (const { term, credit, offset } of found) {
    const fill = credit * (offset < length ? 1 : constants.other_form_fill);
    holds[term] = Math.max(holds[term] as number, credit);
    fills[term] = Math.max(fills[term] as number, fill);
  }
  return {
    field,
    share: sum(terms, ({ share }, at) => share * (holds[at] as number)),
    fill: Math.min(1, sum(fills, (fill) => fill) / Math.max(1, length)),
    isQuery: query.sequence.every((term) => holds[term] === 1) && length <= query.sequence.length,
  };
}
