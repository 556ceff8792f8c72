/** What `text_rules` in search/rules.py writes. The Python sources explain each entry. */
export interface TextRules {
  patterns: Record<PatternName, string>;
  articles: string[];
  plainLetters: Record<string, string>;
  compounds: boolean;
  stopWords: string;
  boundQuestions: string[];
  bounds: string[];
  limits: Record<LimitName, number>;
}

export type PatternName =
  | "ignored"
  | "cluster"
  | "superscripts"
  | "symbol"
  | "separator"
  | "unspaced"
  | "loneWord"
  | "word"
  | "wordOrPair"
  | "character"
  | "nonLatin"
  | "unstemmable"
  | "camelCase"
  | "camelPart"
  | "compound"
  | "signed"
  | "joint"
  | "joinable"
  | "syntax"
  | "joiningHyphen"
  | "scanned"
  | "sentenceEnd"
  | "window"
  | "lead"
  | "firstCell";

type LimitName =
  | "longestWord"
  | "minPrefix"
  | "spellingsRead"
  | "completions"
  | "compounds"
  | "minPart"
  | "minLoneHead"
  | "maxInflection"
  | "minTypo"
  | "minMessage"
  | "maxBlocks"
  | "maxWindows"
  | "stemWorth";
