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

export interface Hit {
  uri: string;
  path: string;
  title: string;
  heading: string;
  snippet: string;
  /** Spans of the snippet, in code points. */
  highlights: [number, number][];
  snippetLine: number;
}

export interface Case {
  q: string;
  kind: string;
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
export const EXPLAIN = new RequestType<Subject, { markdown: string }, void>("chops/explain");
export const CASES = new RequestType<Nothing, { pending: boolean; cases: Case[] }, void>(
  "chops/cases",
);

export const ADD_QUERY_COMMAND = "chops.addQuery";
export const EXPLAIN_COMMAND = "chops.explain";
