// Reads what export/published/documents.py writes.

import type { Columns } from "./columns";

const NEWS = 1;
const FOREIGN = 2;
const IN_EDITION = 4;

export interface Doc {
  id: number;
  titleLength: number;
  textLength: number;
  inbound: number;
  isNews: boolean;
  isForeign: boolean;
  inEdition: boolean;
  age: number;
  /** The versions of one page share a number. 0 for a page that has no others. */
  original: number;
}

export interface Range {
  first: number;
  end: number;
}

export interface Edition extends Range {
  mostlyForeign: boolean;
  prefixes: string[];
}

export interface Cluster extends Range {
  number: number;
  mean: Int8Array;
}

export type Table = ReturnType<typeof decodeTable>;

export function decodeTable(columns: Columns, lengths: number[]) {
  const [titles, nextLength, nextInbound] = [columns.numbers(), columns.stream(), columns.stream()];
  const [nextFlags, nextAge, nextOriginal] = [columns.stream(), columns.stream(), columns.stream()];
  const docs = titles.map((titleLength, id): Doc => {
    const flags = nextFlags();
    return {
      id,
      titleLength,
      textLength: lengths[nextLength()] as number,
      inbound: nextInbound(),
      isNews: (flags & NEWS) > 0,
      isForeign: (flags & FOREIGN) > 0,
      inEdition: (flags & IN_EDITION) > 0,
      age: nextAge(),
      original: nextOriginal(),
    };
  });
  const [docGaps, nextSection] = [columns.numbers(), columns.stream()];
  let doc = 0;
  const blocks = docGaps.map((gap) => {
    doc += gap;
    return { doc, section: nextSection() };
  });
  const [editions, mostlyForeign] = columns.json<[Edition[], boolean]>();
  const [sizes, means] = [columns.numbers(), new Int8Array(columns.bytes())];
  const dims = means.length / sizes.length;
  let end = 0;
  const clusters = sizes.map((size, number): Cluster => {
    end += size;
    const mean = means.subarray(number * dims, (number + 1) * dims);
    return { number, first: end - size, end, mean };
  });
  return { docs, blocks, editions, mostlyForeign, clusters };
}
