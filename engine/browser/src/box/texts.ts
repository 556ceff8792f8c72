// All that the box says. An attribute such as `text-search="Suchen"` replaces one text.

const ENGLISH = {
  search: "Search",
  placeholder: "Search the docs",
  close: "Close",
  loading: "Searching…",
  count: "Pages found: {}",
  none: "No results for “{}”",
  corrected: "Showing results for “{}”",
  more: "Show more results",
  degraded: "Search by meaning is unavailable. These results match your words only.",
  failed: "Search could not be loaded. Press Enter to try again.",
  move: "Move",
  open: "Open",
};

export type Say = (name: keyof typeof ENGLISH, value?: string | number) => string;

export function textsOf(host: Element): Say {
  return (name, value) =>
    (host.getAttribute(`text-${name}`) ?? ENGLISH[name]).replace("{}", () => `${value}`);
}
