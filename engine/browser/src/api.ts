// What `chops.js` offers to a page. Every string is plain text, never markup.

/** Stretches of a string, in UTF-16 units. */
export type Highlights = [start: number, end: number][];

export interface Section {
  /** Blank at the top of the page, like `anchor`. */
  heading: string;
  anchor: string;
  highlights: { heading: Highlights };
}

export interface Result {
  /** The path as served, without the anchor. */
  url: string;
  anchor: string;
  title: string;
  heading: string;
  snippet: string;
  score: number;
  breadcrumbs: string[];
  highlights: { title: Highlights; heading: Highlights; snippet: Highlights };
  /** Best first. The first is the result's own. */
  sections: Section[];
}

export interface Response {
  results: Result[];
  /** How many results there are without a limit. */
  total: number;
  stage: "static" | "keyword";
  /** Whether the answer is by keyword alone because vectors could not be fetched. */
  degraded: boolean;
  /** Each mistyped word, with what was searched for in its place. */
  corrections: Record<string, string>;
}

export interface Options {
  limit?: number;
  /** A path of the site. Only the language and version that it lies in are searched. */
  page?: string;
}

export interface Index {
  /** Rejects if the index cannot be fetched. The next call tries again. */
  search(query: string, options?: Options): Promise<Response>;
}
