// Moves an injected box from the end of the body into the theme's header, and keeps it there.

export const TAG = "chops-search";

/** `into` is a selector. It may match late: an app's header only once the app has started. */
export function keepInside(box: HTMLElement, into: string, isOpen: () => boolean): () => void {
  const place = () => {
    // A router that swaps the whole body brings a box of its own.
    if (!box.isConnected && document.querySelector(TAG)) return observer.disconnect();
    if (box.isConnected && (isOpen() || box.parentElement?.matches(into))) return;
    const holder = document.querySelector(into);
    // An app's header stops matching when its classes change, and the box should stay in it.
    if (holder || !box.isConnected) {
      (holder ?? document.body).append(box);
      box.toggleAttribute("placed", !!holder);
    }
  };
  const observer = new MutationObserver(place);
  observer.observe(document.documentElement, { childList: true, attributes: true, subtree: true });
  place();
  return place;
}
