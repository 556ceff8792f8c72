// The string machine that Snowball programs run on. stemmers.py appends a program to this file,
// and the minifier drops what that program does not use.

let current, cursor, limit, limit_backward, bra, ket;

function stemmer(program) {
  return (word) => {
    current = word;
    cursor = limit_backward = bra = 0;
    limit = ket = word.length;
    program();
    return current;
  };
}

/** A table of strings, from rows of a result, its strings, and a condition that they may have. */
function among(...rows) {
  return rows
    .flatMap(([result, texts, holds]) => texts.split("|").map((text) => [text, result, holds]))
    .sort(([a], [b]) => b.length - a.length);
}

function find(table, matches) {
  const start = cursor;
  for (const [text, result, holds] of table) {
    if (matches(text)) {
      const end = cursor;
      const found = !holds || holds();
      cursor = found ? end : start;
      if (found) return result;
    }
  }
  return 0;
}

const find_among = (table) => find(table, eq_s);
const find_among_b = (table) => find(table, eq_s_b);

function move(steps) {
  cursor += steps;
  return true;
}

const eq_s = (text) =>
  cursor + text.length <= limit && current.startsWith(text, cursor) && move(text.length);
const eq_s_b = (text) =>
  cursor - text.length >= limit_backward && current.endsWith(text, cursor) && move(-text.length);

const in_grouping = (set) => cursor < limit && set.includes(current[cursor]) && move(1);
const out_grouping = (set) => cursor < limit && !set.includes(current[cursor]) && move(1);
const in_grouping_b = (set) =>
  cursor > limit_backward && set.includes(current[cursor - 1]) && move(-1);
const out_grouping_b = (set) =>
  cursor > limit_backward && !set.includes(current[cursor - 1]) && move(-1);

/** Repeats a step, and tells whether it stopped short of the end. */
function skip(step, set, end) {
  while (step(set));
  return cursor !== end;
}

const go_in_grouping = (set) => skip(in_grouping, set, Math.max(cursor, limit));
const go_out_grouping = (set) => skip(out_grouping, set, Math.max(cursor, limit));
const go_in_grouping_b = (set) => skip(in_grouping_b, set, Math.min(cursor, limit_backward));
const go_out_grouping_b = (set) => skip(out_grouping_b, set, Math.min(cursor, limit_backward));

function splice(start, end, text) {
  const growth = text.length - (end - start);
  current = current.slice(0, start) + text + current.slice(end);
  limit += growth;
  cursor = cursor >= end ? cursor + growth : Math.min(cursor, start);
  return growth;
}

function slice_from(text) {
  splice(bra, ket, text);
  ket = bra + text.length;
}

function insert(start, end, text) {
  const growth = splice(start, end, text);
  if (start <= bra) bra += growth;
  if (start <= ket) ket += growth;
}

const slice_del = () => slice_from("");
const slice_to = () => current.slice(bra, ket);
