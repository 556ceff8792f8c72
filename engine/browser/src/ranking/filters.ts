// The twin of search/filters.py.

import type { Doc } from "../files/documents";
import type { Reader } from "../files/reader";
import { all } from "../lists";
import type { Query } from "../text/query";

/** A test of whether the query's phrases, tags and folders allow a page. */
export async function filterOf(query: Query, reader: Reader): Promise<(doc: Doc) => boolean> {
  const [tagged, holding, paths] = await Promise.all([
    all(query.tags, async (tag) => new Set(await reader.tagged(tag))),
    all(query.phrases, (phrase) => docsHolding(phrase, reader)),
    query.folders.length ? reader.paths() : undefined,
  ]);
  const sets = [...tagged, ...holding];
  const folders = query.folders.map((folder) => `/${folder.replace(/^\/+|\/+$/g, "")}`);
  return ({ id }) => sets.every((set) => set.has(id)) && (!paths || liesIn(paths[id], folders));
}

function liesIn(file: string | undefined, folders: string[]): boolean {
  const path = `/${file?.normalize("NFC").toLowerCase()}`;
  const stem = path.slice(0, Math.max(0, path.lastIndexOf(".")));
  return folders.some((folder) => `${path}/`.includes(`${folder}/`) || stem.endsWith(folder));
}

/** The docs in which the words stand side by side, exactly as spelt. */
async function docsHolding(phrase: string[], { terms, analyzer }: Reader): Promise<Set<number>> {
  const entries = await all(phrase, (word) => terms.entry(analyzer.stem(word), true));
  // Where the phrase could start, by the words so far.
  let starts: Map<string, number> | undefined;
  entries.forEach(({ words, spans }, step) => {
    const form = [...words.keys()].indexOf(phrase[step] as string);
    const docs = starts && new Set(starts.values());
    const kept = new Map<string, number>();
    for (const { doc, part, field, offsets, forms } of spans) {
      if (docs && !docs.has(doc)) continue;
      offsets.forEach((offset, at) => {
        const start = forms[at] === form && `${doc} ${part} ${field} ${offset - step}`;
        if (start && (!starts || starts.has(start))) kept.set(start, doc);
      });
    }
    starts = kept;
  });
  return new Set(starts?.values());
}
