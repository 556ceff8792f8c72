// Builds elements without parsing any HTML, so that page text and queries stay text.

type Child = Node | string | false;
export type Span = readonly [start: number, end: number];

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

function filled<E extends Element>(made: E, attributes: Record<string, string>, children: Child[]) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter((child) => child !== false));
  return made;
}

export const ICONS = {
  search: "M17 17l-4-4m2-4A6 6 0 1 1 3 9a6 6 0 0 1 12 0",
  page: "M11 2H4v16h12V7l-5-5v5h5",
  section: "M4 7h13M3 13h13M9 3 6 17m8-14-3 14",
  close: "m5 5 10 10m0-10L5 15",
};

export function icon(outline: string): Element {
  const svg = (tag: string) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const path = filled(svg("path"), { d: outline }, []);
  return filled(svg("svg"), { viewBox: "0 0 20 20", "aria-hidden": "true" }, [path]);
}

/** The text with each of the spans, which are in order, inside a `<mark>`. */
export function marked(text: string, spans: readonly Span[]): Child[] {
  const parts: Child[] = [];
  let done = 0;
  for (const [start, end] of spans) {
    if (start < done) continue;
    parts.push(text.slice(done, start), element("mark", {}, text.slice(start, end)));
    done = end;
  }
  return [...parts, text.slice(done)];
}
