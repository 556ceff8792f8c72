// Holds each layer of src/text to Python. PYTHON names an interpreter that has the engine, and
// CORPORA may list more folders of Markdown to take words from.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { delimiter } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { load } from "./load.mjs";

const { Analyzer, compare } = await load("text/analyzer.ts");
const { oneEditApart, parse } = await load("text/query.ts");
const { snippet } = await load("text/snippets.ts");

const { PYTHON = "python3", CORPORA } = process.env;
const script = fileURLToPath(new URL("text_cases.py", import.meta.url));
const cases = JSON.parse(
  execFileSync(PYTHON, [script, ...(CORPORA?.split(delimiter) ?? [])], { maxBuffer: Infinity }),
);

const stemmerOf = (source) => (source ? new Function(`${source};return CHOPS_STEM`)() : undefined);

/** Characters newer than Python's Unicode, whose case or decomposition only this runtime knows. */
const newer = cases.unassigned.filter(
  (each) => each.normalize("NFKD").toLowerCase() !== each || /\p{M}/u.test(each),
);

function vocabularyOf(rows) {
  const where = async (fits) =>
    new Map(rows.filter(([word, , stem]) => fits(word, stem)).map(([word, n]) => [word, n]));
  const isAlphabetic = (word) => /^\p{L}+$/u.test(word);
  return {
    spellings: (wanted) => where((_, stem) => stem === wanted),
    completions: (prefix) => where((word) => word !== prefix && word.startsWith(prefix)),
    nearSpellings: (typed) => where((word) => oneEditApart(word, typed) && isAlphabetic(word)),
    containing: (part) => where((w) => w !== part && w.includes(part) && isAlphabetic(w)),
  };
}

for (const [algorithm, { script, words, stems }] of Object.entries(cases.stemmers)) {
  test(`the ${algorithm} stemmer`, () => {
    const analyzer = new Analyzer(cases.languages.en.rules, stemmerOf(script));
    for (const [at, word] of words.entries()) {
      assert.deepEqual([word, analyzer.stem(word)], [word, stems[at]]);
    }
  });
}

for (const [language, expected] of Object.entries(cases.languages)) {
  const analyzer = new Analyzer(expected.rules, stemmerOf(expected.script));

  test(`words, in ${language}`, () => {
    for (const row of expected.pieces) {
      const [piece] = row;
      if (newer.some((character) => piece.includes(character))) continue;
      const read = [analyzer.words(piece), analyzer.tagForm(piece), analyzer.isLatin(piece)];
      assert.deepEqual([piece, ...read], row);
    }
  });

  test(`queries, in ${language}`, async () => {
    const vocabulary = vocabularyOf(expected.vocabulary);
    for (const { text, vouches, parsed } of expected.queries) {
      const isWord = vouches ? async (word) => word.endsWith("e") : undefined;
      const query = await parse(text, analyzer, vocabulary, isWord);
      assert.deepEqual([text, { ...query, corrections: [...query.corrections] }], [text, parsed]);
    }
  });

  test(`snippets, in ${language}`, () => {
    for (const { blocks, stems, snippet: shown } of expected.snippets) {
      assert.deepEqual([stems, snippet(blocks, stems, analyzer)], [stems, shown]);
    }
  });
}

test("strings are ordered by code point", () => {
  assert.deepEqual(["𐐔", "ﬁ", "ab", "a"].sort(compare), ["a", "ab", "ﬁ", "𐐔"]);
});

test("a query that the site can answer asks for all its words at once", async () => {
  const { rules, script } = cases.languages.en;
  const words = ["rotat", "api", "key", "dry-run", "dri", "run"];
  const site = vocabularyOf(words.map((word) => [word, 1, word]));
  const fetched = new Map();
  const rounds = new Set();
  let round = 0;
  const slow = (name) => (word) => {
    if (!fetched.has(name + word)) {
      rounds.add(round);
      const delay = new Promise((resolve) => setTimeout(() => resolve(++round)));
      fetched.set(name + word, delay);
    }
    return fetched.get(name + word).then(() => site[name](word));
  };
  const vocabulary = Object.fromEntries(Object.keys(site).map((name) => [name, slow(name)]));
  const analyzer = new Analyzer(rules, stemmerOf(script));
  const query = await parse("rotate-api dry-run keys", analyzer, vocabulary);
  assert.equal(query.terms.length, words.length);
  assert.equal(rounds.size, 1);
});
