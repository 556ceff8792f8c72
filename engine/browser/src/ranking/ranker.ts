// The twin of search/blend/ranker.py: parse, select, compute features, score, cut.

import type { Doc } from "../files/documents";
import type { Reader } from "../files/reader";
import type { Vectors } from "../files/vectors";
import { parse, type Query } from "../text/query";
import { completePages, firstPass, of, select } from "./candidates";
import { bestSections, listed } from "./cut";
import { sectionFeatures } from "./features";
import { filterOf } from "./filters";
import { match } from "./matches";
import { isForeign, meaningOf } from "./meaning";
import { chance, isUnheardOf, relevanceFeatures } from "./relevance";
import { type Scored, scorePages } from "./scoring";
import { QueryPostings, readStems, shortened } from "./terms";

export interface Hit {
  doc: Doc;
  score: number;
  /** Best first. */
  sections(): number[];
}

export interface Ranking {
  query: Query;
  /** The stems to highlight. */
  stems: string[];
  hits: Hit[];
  candidates: Scored[];
  /** The chance that the query is about the site. */
  relevance: number;
}

/** Searches the edition that `url` lies in, and by keyword alone if there are no `vectors`. */
export async function rank(
  text: string,
  reader: Reader,
  vectors?: Vectors,
  url?: string,
): Promise<Ranking> {
  const { constants, weights, meaningWeight, minRelevance } = reader.manifest;
  const scope = await reader.scope(url);
  vectors?.preload(scope.clusters);
  const parsing = parse(text, reader.analyzer, reader, vectors?.knows);
  // After the parser's own requests, which come first if there are more than connections.
  setTimeout(() => readAhead(text, reader));
  const query = shortened(await parsing, constants.max_terms);
  const words = wordsOf(query.text, reader);
  const stopWords = reader.analyzer.pieces(reader.analyzer.rules.stopWords);
  const [major, allows, subject] = await Promise.all([
    readStems(query, reader, false),
    filterOf(query, reader),
    vectors?.embed(words.filter((word) => !stopWords.includes(word))),
  ]);
  const allowed = query.isFiltered ? scope.docs.filter(allows) : scope.docs;
  const ranking: Ranking = { query, stems: [], hits: [], candidates: [], relevance: 1 };
  if (!query.terms.length) {
    const listing = query.isFiltered ? allowed : [];
    return { ...ranking, hits: listing.map((doc) => ({ doc, score: 0, sections: () => [0] })) };
  }

  const postings = new QueryPostings(query, major, scope, constants);
  const foreign = vectors?.model.englishOnly !== false && isForeign(postings, reader);
  const [minor, meaning] = await Promise.all([
    readStems(query, reader, true),
    vectors && subject && !foreign ? meaningOf(postings, words, subject, vectors) : undefined,
  ]);
  const stems = [...major, ...minor];
  const fitted = meaning ? weights.static : weights.keyword;

  const first = firstPass(postings, meaning?.similarities);
  const eligible = meaning ? allowed : allowed.filter(of(postings.bm25f));
  const complete = completePages(postings).filter(allows);
  const scoreWith = (preferred: Doc[]) => {
    const pages = match(postings, stems, select(postings, first, eligible, complete, preferred));
    const candidates = scorePages(postings, pages, fitted, meaningWeight, meaning);
    if (!pages.length || pages.some((page) => page.isWhole) || foreign || query.phrases.length) {
      return { candidates, relevance: 1 };
    }
    if (isUnheardOf(postings, meaning)) return { candidates, relevance: 0 };
    const features = relevanceFeatures(postings, candidates, meaning);
    return { candidates, relevance: chance(features, fitted.relevance) };
  };
  let scored = scoreWith(complete);
  if (scored.relevance < minRelevance && complete.length > constants.complete_candidates) {
    // Before answering with nothing, make sure that no section holds all the words.
    const whole = match(postings, stems, complete).filter((page) => page.isWhole);
    if (whole.length) scored = scoreWith(whole.map(({ doc }) => doc));
  }

  const formulas = sectionFeatures(postings);
  const results = scored.relevance < minRelevance ? [] : listed(postings, scored.candidates);
  return {
    ...scored,
    query,
    stems: major.map(({ stem }) => stem),
    hits: results.map((page) => ({
      doc: page.doc,
      score: page.score,
      sections: () => bestSections(page, formulas, fitted.sections, constants),
    })),
  };
}

function wordsOf(text: string, { analyzer }: Reader): string[] {
  return analyzer.pieces(text).flatMap((piece) => analyzer.words(piece)[0]);
}

/** Asks now for what would else be asked a round trip later: stop words and synonyms. */
function readAhead(text: string, reader: Reader): void {
  const { analyzer, terms, manifest } = reader;
  const { bounds, boundQuestions } = analyzer.rules;
  const words = wordsOf(text.replace(/(tag|path):\S*/g, ""), reader);
  const typed = ` ${words.join(" ")} `;
  const asksBound = [...bounds, ...boundQuestions].some((each) => typed.includes(` ${each} `));
  for (const word of [
    ...words.slice(0, manifest.constants.max_terms),
    ...(asksBound ? bounds : []),
  ]) {
    terms.words(analyzer.stem(word)).catch(() => {});
  }
}
