/** Keeps a view up with the server without flooding it. */

/** Runs `task` one call at a time. Calls made meanwhile are covered by a single further one. */
export function coalesced(task: () => Promise<void>, onError: (error: unknown) => void) {
  let last = Promise.resolve();
  let waiting = false;
  return (): Promise<void> => {
    if (waiting) return last;
    waiting = true;
    last = last
      .then(() => {
        waiting = false;
        return task();
      })
      .catch(onError);
    return last;
  };
}
