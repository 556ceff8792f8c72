// Holds each layer of ranking to Python, on the same published files, and tries the runtime on a
// host that fails. PYTHON names an interpreter that has the engine, and EXPORTS may list the
// `chops` folders of real sites.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { load } from "./load.mjs";

const { Reader } = await load("files/reader.ts");
const { rank } = await load("ranking/ranker.ts");

const TOLERANCE = 1e-7;
const { PYTHON = "python3", EXPORTS } = process.env;
const folder = mkdtempSync(join(tmpdir(), "chops-"));
after(() => rmSync(folder, { recursive: true }));
const script = fileURLToPath(new URL("ranking_cases.py", import.meta.url));
const sites = JSON.parse(
  execFileSync(PYTHON, [script, folder, ...(EXPORTS?.split(delimiter) ?? [])], {
    maxBuffer: Infinity,
  }),
);
writeFileSync(join(folder, "package.json"), '{"type": "module"}');

let requests;
let intercept;
beforeEach(() => {
  requests = [];
  intercept = () => undefined;
});
globalThis.fetch = async (url) => {
  requests.push(url.pathname);
  const missing = () => new Response("", { status: 404 });
  return intercept(url.pathname) ?? readFile(url).then((body) => new Response(body), missing);
};

const rootOf = (name) => pathToFileURL(join(folder, name, "chops/"));
const baseOf = (name) => new URL("..", rootOf(name)).pathname;
const open = async (name) => (await import(new URL("chops.js", rootOf(name)))).open();

function readerOf(name) {
  const manifest = JSON.parse(readFileSync(new URL("manifest.json", rootOf(name)), "utf8"));
  const stem = new Function(`${sites[name].stemmer};return CHOPS_STEM`)();
  return new Reader(rootOf(name), manifest, stem);
}

function assertClose(actual, expected, what) {
  const isClose = expected.every((value, at) => Math.abs(value - actual[at]) < TOLERANCE);
  assert.ok(isClose, `${what}:\n${actual}\nis not\n${expected}`);
}

for (const [name, { answers }] of Object.entries(sites)) {
  test(`candidates, each feature, relevance and order on ${name}`, async () => {
    const reader = readerOf(name);
    for (const { query, page, ...expected } of answers) {
      const text = query.toWellFormed().replaceAll("\ufffd", "?");
      const { candidates, relevance, hits } = await rank(
        text,
        reader,
        reader.vectors,
        page ?? undefined,
      );
      const what = (layer) => `${layer} of ${JSON.stringify(query)} from ${page}`;
      assert.deepEqual(
        candidates.map(({ doc }) => doc.id),
        expected.candidates,
        what("candidates"),
      );
      for (const [feature, values] of Object.entries(expected.features)) {
        assertClose(
          candidates.map((each) => each.values[feature]),
          values,
          what(feature),
        );
      }
      assertClose([relevance], [expected.relevance], what("relevance"));
      assert.deepEqual(
        hits.map(({ doc }) => doc.id),
        expected.docs,
        what("order"),
      );
      assertClose(
        hits.map(({ score }) => score),
        expected.scores,
        what("scores"),
      );
    }
  });

  test(`the results, sections and snippets of the published bundle on ${name}`, async () => {
    const [index, base] = [await open(name), baseOf(name)];
    for (const { query, page, results } of answers) {
      const options = { limit: 3, page: page ? base + encodeURI(page.slice(1)) : undefined };
      const shown = (await index.search(query, options)).results.map((result) => ({
        url: decodeURIComponent(result.url.slice(base.length - 1)),
        title: result.title,
        sections: result.sections.map(({ heading, anchor }) => [heading, anchor]),
        snippet: result.snippet,
      }));
      assert.deepEqual({ query, page, results: shown }, { query, page, results });
    }
  });
}

const QUERY = "deploy";
const urlsOf = ({ results }, name) => results.map(({ url }) => url.slice(baseOf(name).length));

test("a search fetches a few files, and a repeated one none", async () => {
  const index = await open("large");
  await index.search(QUERY, { limit: 5 });
  assert.ok(requests.length <= 14, requests.join("\n"));
  requests = [];
  await index.search(QUERY, { limit: 5 });
  assert.deepEqual(requests, []);
});

test("a visitor searches the edition that they are reading", async () => {
  const [index, base] = [await open("large"), baseOf("large")];
  const from = async (page) => {
    const urls = urlsOf(await index.search("Straße", { page: base + page, limit: 99 }), "large");
    return [...new Set(urls.map((url) => url.match(/^(de|v1)\//)?.[1] ?? "main"))];
  };
  assert.deepEqual(await from("de/no/such/page/"), ["de"]);
  assert.deepEqual(await from("v1/index.html"), ["v1"]);
  assert.deepEqual(await from("design/%"), ["main"]);
});

for (const name of ["sample", "large"]) {
  test(`without vectors ${name} answers by keyword, says so, and recovers`, async () => {
    const whole = await (await open(name)).search(QUERY);
    intercept = (path) =>
      path.includes("/vectors-") ? Promise.reject(new TypeError()) : undefined;
    const index = await open(name);
    const { stage, degraded, results } = await index.search(QUERY);
    assert.deepEqual([stage, degraded], ["keyword", true]);
    const { hits } = await rank(QUERY, readerOf(name));
    assert.equal(results[0].score, hits[0].score);
    intercept = () => undefined;
    assert.deepEqual(await index.search(QUERY), whole);
    assert.deepEqual([whole.stage, whole.degraded], ["static", false]);
  });
}

test("a site that is published by keyword is not degraded", async () => {
  const { stage, degraded } = await (await open("keyword")).search(QUERY);
  assert.deepEqual([stage, degraded], ["keyword", false]);
});

test("a host that sends its home page for a missing file is an error, until it mends", async () => {
  intercept = (path) => (path.includes("/terms-") ? new Response("<!doctype html>") : undefined);
  const index = await open("sample");
  await assert.rejects(index.search(QUERY), /cannot read .*terms-/);
  intercept = () => undefined;
  assert.ok((await index.search(QUERY)).results.length);
});

for (const [next, how] of [
  ["large", "the same runtime"],
  ["keyword", "another runtime"],
]) {
  test(`after a redeploy with ${how}, all of an answer is from the new version`, async () => {
    const name = `redeployed-${next}`;
    const deploy = (site) => {
      rmSync(join(folder, name), { recursive: true, force: true });
      cpSync(join(folder, site), join(folder, name), { recursive: true });
    };
    deploy("sample");
    const index = await open(name);
    await index.search(QUERY);
    deploy(next);
    for (const query of ["deploy window", QUERY]) {
      const [found, fresh] = [await index.search(query), await (await open(next)).search(query)];
      assert.deepEqual([urlsOf(found, name), found.degraded], [urlsOf(fresh, next), false]);
      assert.ok(found.results.length);
    }
  });
}
