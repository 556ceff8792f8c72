// The dialog: a combobox that searches as the visitor types.

import type { Index, Response } from "../api";
import { element, ICONS, icon } from "./dom";
import { group } from "./results";
import type { Say } from "./texts";

const FIRST_RESULTS = 5;
const MORE_RESULTS = 10;
const QUERY_CHARS = 1000;
/** While a search is under way, the next waits this long for the visitor's next key. */
const BUSY_DELAY_MS = 80;
/** A query that has stood this long is taken as meant, and announced. */
const SETTLE_MS = 1000;

let index: Promise<Index> | undefined;
let failures = 0;

/** Browsers remember a failed import, so each further try has a URL of its own. */
function loadIndex(): Promise<Index> {
  const url = failures ? `./chops.js?${failures}` : "./chops.js";
  index ??= import(url)
    .then((runtime) => runtime.open())
    .catch((error) => {
      index = undefined;
      failures++;
      throw error;
    });
  return index;
}

/** Sends an event from the box, and tells whether its default action may go ahead. */
export type Emit = (name: string, detail: object) => boolean;

export function createDialog(say: Say, emit: Emit) {
  const input = element("input", {
    role: "combobox",
    "aria-label": say("search"),
    "aria-autocomplete": "list",
    "aria-controls": "list",
    "aria-expanded": "false",
    placeholder: say("placeholder"),
    maxlength: `${QUERY_CHARS}`,
    dir: "auto",
    inputmode: "search",
    enterkeyhint: "go",
    autocomplete: "off",
    autocapitalize: "off",
    autocorrect: "off",
    spellcheck: "false",
  });
  const close = element("button", { "aria-label": say("close") }, icon(ICONS.close));
  const list = element("div", { id: "list", role: "listbox", "aria-label": say("search") });
  const status = element("div", { role: "status" });
  const more = element("div", { role: "option", class: "more" }, say("more"));
  const hint = (keys: string[], text: string) =>
    element("span", {}, ...keys.map((key) => element("kbd", {}, key)), text);
  const panel = element(
    "div",
    { class: "panel", part: "panel" },
    element("div", { class: "field" }, icon(ICONS.search), input, close),
    status,
    list,
    element(
      "div",
      { class: "hints", "aria-hidden": "true" },
      hint(["↑", "↓"], say("move")),
      hint(["↵"], say("open")),
      hint(["esc"], say("close")),
    ),
  );
  const dialog = element("dialog", { "aria-label": say("search") }, panel);

  let options: HTMLElement[] = [];
  let active = 0;
  /** Searches are numbered, so that a reply is shown only if none newer has been. */
  let asked = 0;
  let shown = 0;
  let shownQuery = "";
  let limit = FIRST_RESULTS;
  let opensWhenReady = false;
  let delay = 0;
  let settling = 0;
  let unannounced: object | undefined;

  function activate(position: number, scroll = true) {
    active = (position + options.length) % options.length || 0;
    options.forEach((option, at) => {
      option.setAttribute("aria-selected", `${at === active}`);
    });
    const option = options[active];
    if (option) input.setAttribute("aria-activedescendant", option.id);
    else input.removeAttribute("aria-activedescendant");
    if (scroll) option?.scrollIntoView({ block: "nearest" });
  }

  function show(notes: string[], children: HTMLElement[] = [], position = 0, count = "") {
    const lines = notes.map((note) =>
      element("p", { class: children[0] ? "note" : "alone" }, note),
    );
    status.replaceChildren(...lines, element("span", { class: "unseen" }, count));
    list.replaceChildren(...children);
    list.hidden = !children.length;
    options = [...list.querySelectorAll<HTMLElement>("[role=option]")];
    options.forEach((option, at) => {
      option.id = `option-${at}`;
    });
    input.setAttribute("aria-expanded", `${!list.hidden}`);
    activate(position);
  }

  function showResponse(query: string, response: Response, position: number) {
    const { results, total, stage, degraded, corrections } = response;
    const mended = new Map(Object.entries(corrections));
    const corrected = query.replace(
      /[\p{L}\p{N}]+/gu,
      (word) => mended.get(word.toLowerCase()) ?? word,
    );
    const notes = results.length ? [] : [say("none", query)];
    if (results.length && corrected !== query) notes.push(say("corrected", corrected));
    if (degraded) notes.push(say("degraded"));
    const children = [...results.map(group), ...(total > results.length ? [more] : [])];
    show(notes, children, position, results.length ? say("count", total) : "");
    const detail = { query, total, stage, urls: results.map((result) => result.url) };
    emit("results", detail);
    if (!position) {
      unannounced = detail;
      settling = setTimeout(announce, SETTLE_MS);
    }
  }

  function announce() {
    if (unannounced && shown === asked) emit("search", unannounced);
    unannounced = undefined;
  }

  async function search(number: number, position = 0) {
    const query = input.value.trim();
    let response: Response | undefined;
    try {
      if (query)
        response = await (await loadIndex()).search(query, { limit, page: location.pathname });
    } catch (error) {
      console.warn(error);
    }
    if (number < shown) return;
    shown = number;
    shownQuery = query;
    clearTimeout(settling);
    unannounced = undefined;
    if (response) showResponse(query, response, position);
    else show(query ? [say("failed")] : []);
    if (shown === asked) {
      panel.classList.remove("busy");
      if (opensWhenReady && dialog.open) options[0]?.click();
      opensWhenReady = false;
    }
  }

  function ask(position = 0) {
    const wait = shown < asked && input.value.trim() ? BUSY_DELAY_MS : 0;
    const number = ++asked;
    panel.classList.add("busy");
    if (!shownQuery) show(input.value.trim() ? [say("loading")] : []);
    clearTimeout(delay);
    delay = setTimeout(() => search(number, position), wait);
  }

  input.addEventListener("input", () => {
    limit = FIRST_RESULTS;
    opensWhenReady = false;
    ask();
  });

  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const option = options[active];
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      activate(active + (event.key === "ArrowDown" ? 1 : -1));
    } else if (event.key !== "Enter") {
      return;
    } else if (shownQuery !== input.value.trim()) {
      opensWhenReady = true;
    } else if (option) {
      const { ctrlKey, metaKey, shiftKey } = event;
      const click = { ctrlKey, metaKey, shiftKey, bubbles: true, cancelable: true };
      option.dispatchEvent(new MouseEvent("click", click));
    } else {
      ask();
    }
    event.preventDefault();
  });

  const optionAt = (event: Event) =>
    options.findIndex((option) => event.composedPath().includes(option));

  function choose(event: MouseEvent) {
    const position = optionAt(event);
    const option = options[position];
    if (option === more) {
      limit += MORE_RESULTS;
      ask(position);
    } else if (option instanceof HTMLAnchorElement && event.button < 2) {
      announce();
      const rank = [...list.children].indexOf(option.parentElement as Element) + 1;
      const detail = { query: shownQuery, url: option.getAttribute("href"), rank };
      if (!emit("click", detail)) event.preventDefault();
      if (!(event.button || event.ctrlKey || event.metaKey || event.shiftKey)) dialog.close();
    }
  }

  list.addEventListener("click", choose);
  list.addEventListener("auxclick", choose);
  list.addEventListener("pointermove", (event) => {
    if (optionAt(event) >= 0) activate(optionAt(event), false);
  });
  // The caret stays in the field, whatever is pressed.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  close.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", announce);
  // A drag that starts in the panel, as when selecting the query, also ends in a click outside it.
  let pressedOutside = false;
  dialog.addEventListener("pointerdown", (event) => {
    pressedOutside = event.target === dialog;
  });
  dialog.addEventListener("click", (event) => {
    if (pressedOutside && event.target === dialog) dialog.close();
  });
  // A theme cannot see that these keys are typed into a field, and would take them as shortcuts.
  for (const name of ["keydown", "keypress", "keyup"]) {
    dialog.addEventListener(name, (event) => event.stopPropagation());
  }

  show([]);
  let searchedFrom = "";
  function open(query?: string) {
    if (!dialog.open) dialog.showModal();
    input.value = query ?? input.value;
    input.focus();
    input.select();
    loadIndex().catch(() => {}); // The first search tries again, and says so if it fails.
    // Another page may be of another edition.
    if (query !== undefined || searchedFrom !== location.pathname) ask();
    searchedFrom = location.pathname;
  }
  return { dialog, open };
}
