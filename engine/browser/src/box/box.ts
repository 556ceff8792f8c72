// <chops-search>: a button, and the dialog that it or a shortcut opens.

import css from "./box.css";
import { createDialog } from "./dialog";
import { element, ICONS, icon } from "./dom";
import { keepInside, TAG } from "./placing";
import { textsOf } from "./texts";

const IS_APPLE = /Mac|iP/.test(navigator.platform);
/** The sum of red, green and blue above which text is light, and so its page dark. */
const LIGHT_TEXT = 3 * 140;

// A constructed sheet is no inline style, so a strict Content Security Policy allows it.
const sheet = new CSSStyleSheet();
sheet.replaceSync(css);

class ChopsSearch extends HTMLElement {
  #parts?: ReturnType<typeof createDialog>;
  #place?: () => void;

  connectedCallback() {
    if (this.shadowRoot) {
      this.close(); // A dialog that is moved is no longer modal.
      return;
    }
    const root = this.attachShadow({ mode: "open" });
    const label = textsOf(this)("search");
    const button = element(
      "button",
      {
        class: "trigger",
        part: "button",
        "aria-label": label,
        "aria-haspopup": "dialog",
        "aria-keyshortcuts": IS_APPLE ? "Meta+K" : "Control+K",
      },
      icon(ICONS.search),
      element("span", { part: "label" }, label),
      element("kbd", { part: "keys", "data-keys": IS_APPLE ? "⌘K" : "Ctrl K" }),
    );
    button.addEventListener("click", () => this.open());
    root.adoptedStyleSheets = [sheet];
    root.append(button);
    const into = this.getAttribute("into");
    if (into) this.#place = keepInside(this, into, () => this.isOpen);
  }

  get isOpen(): boolean {
    return !!this.#parts?.dialog.open;
  }

  /** Shows the dialog, with this query if one is given. */
  open(query?: string) {
    if (!this.#parts) {
      this.#parts = createDialog(textsOf(this), (name, detail) => {
        const options = { detail, bubbles: true, composed: true, cancelable: true };
        return this.dispatchEvent(new CustomEvent(`chops-${name}`, options));
      });
      this.#parts.dialog.addEventListener("close", () => this.#place?.());
      this.shadowRoot?.append(this.#parts.dialog);
    }
    // Nothing inside a folded sidebar can be shown, not even a dialog.
    if (this.#place && !isShown(this)) document.body.append(this);
    // A theme that heard the shortcut first has opened its own dialog, hidden but still modal.
    for (const other of document.querySelectorAll<HTMLDialogElement>("dialog[open]")) {
      if (!isShown(other)) other.close();
    }
    this.#parts.dialog.className = this.getAttribute("scheme") ?? pageScheme(this);
    this.#parts.open(query);
  }

  close() {
    this.#parts?.dialog.close();
  }
}

function isShown(node: Element): boolean {
  return node.getClientRects().length > 0;
}

/** "dark" or "light" as the page is; blank, for the system's, where the page has not chosen. */
function pageScheme(box: Element): string {
  const { color, colorScheme } = getComputedStyle(document.body);
  const canvas = element("canvas").getContext("2d");
  if (canvas) {
    // Computed colours come in many notations, and a pixel in one.
    canvas.fillStyle = color;
    canvas.fillRect(0, 0, 1, 1);
  }
  const [red = 0, green = 0, blue = 0] = canvas?.getImageData(0, 0, 1, 1).data ?? [];
  if (red + green + blue > LIGHT_TEXT) return "dark";
  const hasChosen =
    colorScheme !== "normal" ||
    document.documentElement.dataset.theme ||
    getComputedStyle(box).getPropertyValue("--chops-background");
  return hasChosen ? "light" : "";
}

/** Runs in the capture phase, so that a theme's own search does not open as well. */
function onShortcut(event: KeyboardEvent) {
  const boxes = [...document.querySelectorAll<ChopsSearch>(TAG)];
  const box = boxes.find((each) => each.isOpen) ?? boxes.find(isShown) ?? boxes[0];
  if (!box || event.altKey || event.isComposing) return;
  const target = event.composedPath()[0] as HTMLElement;
  const isField = target.isContentEditable || target.matches?.("input, textarea, select");
  // Just after the dialog closes, its hidden field may still have the focus.
  const isTyping = isField && isShown(target);
  // On a layout with no Latin letters, only the key's place tells.
  const isK = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === "k" : event.code === "KeyK";
  const isShortcut =
    event.ctrlKey || event.metaKey
      ? isK && !event.shiftKey
      : !isTyping && (box.getAttribute("keys") ?? "/").split(" ").includes(event.key || " ");
  if (!isShortcut) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (box.isOpen && isK) box.close();
  else box.open();
}

if (!customElements.get(TAG)) {
  customElements.define(TAG, ChopsSearch);
  addEventListener("keydown", onShortcut, true);
}
