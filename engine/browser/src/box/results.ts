// Shows results as the groups and options of a listbox: one group for each page.

import type { Result } from "../api";
import { element, ICONS, icon, marked } from "./dom";

export function group(result: Result): HTMLElement {
  const { title, heading, snippet, highlights, breadcrumbs } = result;
  const option = (anchor: string, ...text: (Node | false)[]) =>
    element(
      "a",
      { role: "option", tabindex: "-1", part: "result", href: hrefOf(result.url, anchor) },
      icon(text.length > 1 ? ICONS.page : ICONS.section),
      element("span", { class: "text", dir: "auto" }, ...text),
    );
  const line = (name: string, ...text: ReturnType<typeof marked>) =>
    element("span", { class: name }, ...text, " ");

  const best = option(
    result.anchor,
    breadcrumbs.length > 0 && line("trail", breadcrumbs.join(" › ")),
    line(
      "title",
      ...marked(title, highlights.title),
      ...(heading ? [" › ", ...marked(heading, highlights.heading)] : []),
    ),
    line("snippet", ...marked(snippet, highlights.snippet)),
  );
  const others = result.sections
    .slice(1)
    .filter((section) => section.heading && section.anchor && section.anchor !== result.anchor)
    .map((section) =>
      option(
        section.anchor,
        line("heading", ...marked(section.heading, section.highlights.heading)),
      ),
    );
  return element("div", { role: "group", "aria-label": title }, best, ...others);
}

function hrefOf(url: string, anchor: string): string {
  return anchor ? `${url}#${encodeURI(anchor)}` : url;
}
