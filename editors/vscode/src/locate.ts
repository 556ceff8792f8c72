/** Finds the server program. */

import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";

const WINDOWS = process.platform === "win32";
const PROGRAM = WINDOWS ? "chops-lsp.exe" : "chops-lsp";

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return folders.filter((folder) => path.isAbsolute(folder)).map((f) => path.join(f, name));
}

function candidates(setting: string, folders: string[]): string[] {
  if (!setting) {
    const inVenvs = folders.flatMap((folder) =>
      [".venv", "venv"].map((venv) =>
        path.join(folder, venv, WINDOWS ? "Scripts" : "bin", PROGRAM),
      ),
    );
    return [...inVenvs, ...onPath(PROGRAM)];
  }
  const file = setting
    .replace(/^~(?=[\\/])/, () => homedir())
    .replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(file)) return [file];
  if (path.basename(file) === file) return onPath(file);
  return folders.map((folder) => path.join(folder, file));
}

/** A setting that names no program is never replaced by another server. */
export function locate(setting: string, folders: string[]): string | undefined {
  return candidates(setting, folders)
    .flatMap((file) => (WINDOWS ? [file, `${file}.exe`] : [file]))
    .find(isProgram);
}
