/** Keeps users' text inert in VS Code's labels and messages. */

/** Labels draw `$(name)` as an icon; a zero-width space breaks the pattern unseen. */
export function label(text: string): string {
  return text.replace(/\p{Cc}/gu, " ").replaceAll("$(", "$\u200b(");
}

/** Notifications and prompts follow `[label](target)`, and a target may be a command. */
export function notice(text: string): string {
  return label(text).replaceAll("](", "] (");
}

/** Hovers and test messages give a table's cells no padding, so its headings would run together. */
export function padTables(markdown: string): string {
  return markdown.replace(/^\| (?!-).*/gm, (row) => row.replaceAll(" | ", " | &emsp;"));
}

export function reason(error: unknown): string {
  return notice(error instanceof Error ? error.message : String(error));
}
