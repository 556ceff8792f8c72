// Fetches each data file once.

import { ensure } from "../lists";
import { Columns } from "./columns";

const TIMEOUT_MS = 15_000;

export async function fetched(url: URL, cache?: RequestCache): Promise<Response> {
  const response = await fetch(url, { cache, signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(`cannot fetch ${url}: status ${response.status}`);
  return response;
}

export async function unpack(body: Response["body"]): Promise<Columns> {
  const inflated = new Response(body?.pipeThrough(new DecompressionStream("deflate")));
  return new Columns(new Uint8Array(await inflated.arrayBuffer()));
}

/** The files of one folder, decoded. One that failed is asked for afresh the next time. */
export function folder<T>(root: URL, name: string, decode: (columns: Columns) => T) {
  const files = new Map<number, Promise<T>>();
  const failed = new Set<number>();
  return (number: number): Promise<T> =>
    ensure(files, number, async () => {
      const url = new URL(`${name}/${number}.bin`, root);
      try {
        const { body } = await fetched(url, failed.has(number) ? "reload" : undefined);
        return decode(await unpack(body));
      } catch (cause) {
        files.delete(number);
        failed.add(number);
        throw new Error(`cannot read ${url}`, { cause });
      }
    });
}
