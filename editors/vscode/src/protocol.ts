/** What the server offers beyond standard LSP. Lines count from 1. */

import { NotificationType, RequestType } from "vscode-languageclient/node";

export interface Status {
  stage: string;
  ready: boolean;
  pages: number;
  problem: string | null;
  activity: string | null;
  percent: number | null;
  cases: { passing: number; total: number } | null;
}

/** `uri` and `line` are the place to open, which for included text is in the partial. */
export interface Section {
  uri: string;
  line: number;
  heading: string;
}

export interface Hit {
  uri: string;
  pageUri: string;
  path: string;
  title: string;
  heading: string;
  snippet: string;
  /** Spans of the snippet, in code points. */
  highlights: [number, number][];
  snippetLine: number;
  /** The first is the hit itself. */
  sections: Section[];
}

export interface Case {
  q: string;
  kind: string;
  expect: string[];
  /** False for a known failure. */
  gate: boolean;
  uri: string;
  path: string;
  line: number;
  verdict: "pass" | "top3" | "fail" | null;
  regression?: boolean;
  message: string | null;
}

/** A page or a queries file, and a query about it. */
export interface Subject {
  uri: string;
  query?: string;
}

type Nothing = Record<string, never>;

export const STATUS_CHANGED = new NotificationType<Status>("chops/statusChanged");
export const SEARCH = new RequestType<{ query: string }, { results: Hit[] }, void>("chops/search");
export const EXPLAIN = new RequestType<Subject, { markdown: string; subject: Subject }, void>(
  "chops/explain",
);
export const CASES = new RequestType<Nothing, { pending: boolean; cases: Case[] }, void>(
  "chops/cases",
);

export const SERVER_NAME = "chops-lsp";
export const ADD_QUERY_COMMAND = "chops.addQuery";
export const EXPLAIN_COMMAND = "chops.explain";
