// The entry of `chops.js`. Export puts the manifest and the site's stemmer before this code.

import type { Index, Options, Response } from "./api";
import { Reader } from "./files/reader";
import { fetched } from "./files/source";
import { type Vectors, VectorsUnavailable } from "./files/vectors";
import { all } from "./lists";
import type { Manifest } from "./manifest";
import { rank } from "./ranking/ranker";
import { resultOf } from "./results";

declare const CHOPS_MANIFEST: Manifest;
declare const CHOPS_STEM: ((word: string) => string) | undefined;

const USUAL_LIMIT = 10;
const ROOT = new URL(".", import.meta.url);
const BASE = new URL("..", ROOT).pathname;

/** Resolves at once, while any file that every query needs is fetched. */
export async function open(): Promise<Index> {
  return indexOf(CHOPS_MANIFEST);
}

/**
 * A search reads one version from start to end. When a file is gone and the site has been
 * deployed anew, the search starts again on the new version, which then takes over.
 */
function indexOf(manifest: Manifest): Index {
  const reader = new Reader(
    ROOT,
    manifest,
    typeof CHOPS_STEM === "undefined" ? undefined : CHOPS_STEM,
  );
  reader.table.then(({ clusters }) => reader.vectors?.preload(clusters)).catch(() => {});
  let successor: Index | undefined;

  async function search(query: string, options: Options = {}): Promise<Response> {
    if (successor) return successor.search(query, options);
    try {
      return await answer(query, options, reader, reader.vectors);
    } catch (error) {
      const newer = await newerThan(manifest).catch(() => undefined);
      successor ??= newer;
      if (successor) return successor.search(query, options);
      if (!(error instanceof VectorsUnavailable)) throw error;
      return { ...(await answer(query, options, reader)), degraded: true };
    }
  }
  return { search };
}

async function newerThan(known: Manifest): Promise<Index | undefined> {
  const manifest: Manifest = await (
    await fetched(new URL("manifest.json", ROOT), "no-store")
  ).json();
  if (JSON.stringify(manifest) === JSON.stringify(known)) return;
  if (manifest.runtime === known.runtime) return indexOf(manifest);
  // Other code wrote it. A cache may still hold this code under the new address.
  const runtime = await import(new URL(`chops.js?${manifest.runtime}`, ROOT).href);
  return runtime.open === open ? undefined : runtime.open();
}

async function answer(
  text: string,
  { limit = USUAL_LIMIT, page }: Options,
  reader: Reader,
  vectors?: Vectors,
): Promise<Response> {
  const typed = [...text].slice(0, reader.manifest.queryChars).join("");
  const wellFormed = typed.replace(/\p{Surrogate}/gu, "?");
  const { query, stems, hits } = await rank(wellFormed, reader, vectors, page && withinSite(page));
  return {
    results: await all(hits.slice(0, Math.max(0, limit)), (hit) =>
      resultOf(hit, stems, reader, BASE),
    ),
    total: hits.length,
    stage: vectors ? "static" : "keyword",
    degraded: false,
    corrections: Object.fromEntries(query.corrections),
  };
}

/** A page's URL as the index has it: from the site's root, and not encoded. */
function withinSite(page: string): string {
  const path = new URL(page, ROOT).pathname.replace(BASE, "/");
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
