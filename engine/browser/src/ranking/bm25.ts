// The twin of search/bm25.py.

export const idf = (pages: number, df: number): number =>
  Math.log((pages - df + 0.5) / (df + 0.5) + 1);

export const lengthNorm = (length: number, usual: number, b: number): number =>
  1 - b + length * (b / Math.max(1, usual));

export const saturate = (tf: number, k1: number): number => tf / (tf + k1);
