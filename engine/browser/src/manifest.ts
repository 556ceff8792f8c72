// What export/published/manifest.py writes. The Python sources explain each entry.

import type { TextRules } from "./text/rules";

export type Weights = Record<string, number>;
export type StageWeights = Record<"literal" | "loose" | "sections" | "relevance", Weights>;

export interface Manifest {
  runtime: string;
  rules: TextRules;
  constants: Constants;
  weights: { keyword: StageWeights; static: StageWeights };
  minRelevance: number;
  meaningWeight: number;
  queryChars: number;
  lengths: number[];
  pages: string;
  filters: string;
  text: string;
  terms: { folder: string; starts: string; common: string[]; minor: string[] };
  words: Lists;
  model: Model | null;
}

export interface Lists {
  folder: string;
  count: number;
}

export interface Model {
  folder: string;
  probes: number;
  dims: number;
  unit: number;
  meanStep: number;
  scale: [unrelated: number, related: number];
  englishOnly: boolean;
  tokens: Lists;
  longestWord: number;
}

export interface Constants extends Record<ConstantName, number> {
  field_weights: number[];
  title_fields: number[];
  name_fields: number[];
  fixed_weights: Weights;
  verbatim_words: [chance: number, certain: number];
}

type ConstantName =
  | "k1"
  | "b"
  | "max_terms"
  | "unseen_pages"
  | "minor_idf"
  | "optional_credit"
  | "usual_title"
  | "first_pass_coverage"
  | "first_pass_title"
  | "first_pass_meaning"
  | "first_pass_edition"
  | "candidates"
  | "complete_candidates"
  | "usual_section"
  | "section_b"
  | "section_title_weight"
  | "other_form_fill"
  | "window"
  | "passage_power"
  | "title_power"
  | "rival_share"
  | "rivalled_edition"
  | "digits"
  | "tail"
  | "related"
  | "sections"
  | "section_tail"
  | "largest_fitted_site"
  | "foreign_coverage";
