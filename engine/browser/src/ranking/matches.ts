// Where the query's terms stand in a few pages. The twin of search/blend/matches.py.

import * as Field from "../fields";
import type { Doc } from "../files/documents";
import { ensure, sum } from "../lists";
import { lengthNorm } from "./bm25";
import type { QueryPostings, Stem, WeighedTerm } from "./terms";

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
  /** Without the keywords. */
  inOwnTitle: number;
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
  /** The top of the page, and the sections that hold a term. */
  sections: Section[];
  /** Whether one section has every word that matters in reach. */
  isWhole: boolean;
}

export function match(postings: QueryPostings, stems: Stem[], docs: Doc[]): Page[] {
  const byDoc = new Map(docs.map(({ id }) => [id, new Map<number, Span>()]));
  const isWanted = new Uint8Array(postings.scope.byId.length);
  for (const { id } of docs) isWanted[id] = 1;
  for (const { term, credits, spans } of stems) {
    for (const { doc, field, part, length, offsets } of spans) {
      const credit = credits[field];
      if (!isWanted[doc] || !credit || field === Field.LINK) continue;
      const section = field < Field.HEADING ? 0 : part;
      const make = (): Span => ({ field, section, length, found: [] });
      const { found } = ensure(
        byDoc.get(doc) as Map<number, Span>,
        part * Field.FIELDS + field,
        make,
      );
      for (const offset of offsets) {
        // An insertion keeps the reading order, and is quicker than sorting so few.
        let at = found.length;
        for (; at && (found[at - 1] as Occurrence).offset > offset; at--) {
          found[at] = found[at - 1] as Occurrence;
        }
        found[at] = { term, credit, offset };
      }
    }
  }
  return docs.map((doc) => pageOf(postings, doc, byDoc.get(doc.id)?.values() ?? []));
}

function pageOf(postings: QueryPostings, doc: Doc, spans: Iterable<Span>): Page {
  const top: Span[] = [];
  const bySection = new Map([[0, top]]);
  for (const span of spans) ensure(bySection, span.section, () => []).push(span);
  const terms = postings.terms.map((term, at): TermInPage => {
    const inField = (field: number) => Math.min(1, credited(top, field, at));
    const inOwnTitle = Math.max(inField(Field.TITLE), inField(Field.ALIAS));
    return {
      term,
      inOwnTitle,
      inTitle: Math.max(inOwnTitle, inField(Field.KEYWORD)),
      inLocation: Math.max(inField(Field.SLUG), inField(Field.LOCATION)),
      inSummary: Math.max(inField(Field.TAGS), inField(Field.DESCRIPTION)),
    };
  });
  const page: Page = { doc, terms, names: [], sections: [], isWhole: false };
  bySection.forEach((own, number) => {
    const section = sectionOf(postings, terms, number, own);
    page.sections.push(section);
    for (const name of section.names) page.names.push(name);
    page.isWhole ||= section.terms.every(({ term, inReach }) => term.minor || inReach);
  });
  return page;
}

/** The credits of a term's occurrences in one field. */
function credited(spans: Span[], field: number, term: number): number {
  let total = 0;
  for (const span of spans) if (span.field === field) total += creditIn(span, term);
  return total;
}

function creditIn({ found }: Span, term: number): number {
  let total = 0;
  for (const each of found) if (each.term === term) total += each.credit;
  return total;
}

function sectionOf(
  postings: QueryPostings,
  inPage: TermInPage[],
  number: number,
  spans: Span[],
): Section {
  const { field_weights, name_fields, section_b, usual_section } = postings.constants;
  const section: Section = { number, terms: [], names: [], runningText: [] };
  for (const { term, inTitle, inOwnTitle, inLocation, inSummary } of inPage) {
    let ownTf = 0;
    let inOutline = 0;
    let inTrail = Math.max(inTitle, inLocation);
    for (const span of spans) {
      const { field, length } = span;
      const credit = field < Field.HEADING ? 0 : creditIn(span, section.terms.length);
      if (!credit) continue;
      // Text is normalised by length; elsewhere once is enough.
      const tf =
        field < Field.BODY
          ? Math.min(1, credit)
          : credit / lengthNorm(length, usual_section, section_b);
      ownTf += tf * (field_weights[field] as number);
      if (field === Field.OUTLINE) inOutline = tf;
      if (field <= Field.OUTLINE) inTrail = Math.max(inTrail, tf);
    }
    const inReach = ownTf + inTrail > 0;
    section.terms.push({
      term,
      inTitle,
      inOwnTitle,
      inLocation,
      inSummary,
      ownTf,
      inOutline,
      inTrail,
      inReach,
    });
  }
  const matters = ({ term }: Occurrence) => !postings.terms[term]?.minor;
  for (const span of spans) {
    const { field, found } = span;
    const isName = field === Field.SLUG || name_fields.includes(field);
    if (isName) section.names.push(nameOf(postings, span));
    if (field === Field.OUTLINE || field === Field.KEYWORD) continue;
    // Stop words were read only in names.
    section.runningText.push(isName ? found.filter(matters) : found);
  }
  return section;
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
    isQuery:
      query.sequence.every((term) => holds[term] === 1) &&
      query.terms.every((term, at) => !term.isIdentifier || holds[at] === 1) &&
      length <= query.sequence.length,
  };
}
