// The pages that a search covers: the whole site, or one edition as if it were the whole site.

import { max, sum } from "../lists";
import { best } from "../text/strings";
import type { Cluster, Doc, Edition, Table } from "./documents";

export interface Scope {
  /** Their ids are consecutive. */
  docs: Doc[];
  /** By doc id, with holes for the pages outside. */
  byId: Doc[];
  clusters: Cluster[];
  mostlyForeign: boolean;
  wordCount: number;
  meanInbound: number;
}

/** The twin of `edition_at` in export/published/editions.py. */
export function editionAt(url: string, editions: Edition[]): Edition | undefined {
  const segments = url.replace(/(\/index)?(\.html)?$/, "").split("/");
  const path = ["", ...segments.filter(Boolean), ""].join("/");
  return best(editions, ({ prefixes }) =>
    max(prefixes, (prefix) => (path.startsWith(prefix) ? prefix.length : 0), 0),
  );
}

export function scopeOf(table: Table, edition?: Edition): Scope {
  const docs = edition
    ? table.docs
        .slice(edition.first, edition.end)
        .map((doc) => ({ ...doc, inEdition: false, age: 0 }))
    : table.docs;
  const byId = new Array<Doc>(table.docs.length);
  for (const doc of docs) byId[doc.id] = doc;
  return {
    docs,
    byId,
    clusters: table.clusters.filter(({ first }) => byId[first]),
    mostlyForeign: (edition ?? table).mostlyForeign,
    wordCount: sum(docs, (doc) => doc.textLength),
    meanInbound: sum(docs, (doc) => doc.inbound) / docs.length,
  };
}
