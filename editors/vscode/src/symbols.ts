/** Keeps the server's results and order in the built-in symbol picker. */

import type { Middleware } from "vscode-languageclient/node";
import { label } from "./text";

const SCORED_LENGTH = 128;

/**
 * The picker drops names that lack the query, and sorts by a fuzzy score of a name's first 128
 * characters, then by name. A shared start of that length ties the scores, so the rank decides.
 */
export const keepOrder: Middleware["provideWorkspaceSymbols"] = async (query, token, next) => {
  const symbols = await next(query, token);
  const start = `${label(query)} · `.padEnd(SCORED_LENGTH, "\u200b");
  for (const [index, symbol] of (symbols ?? []).entries()) {
    const rank = String(index + 1).padStart(2, "0");
    symbol.name = query ? `${start}${rank} ${label(symbol.name)}` : label(symbol.name);
    symbol.containerName = label(symbol.containerName ?? "");
  }
  return symbols;
};
