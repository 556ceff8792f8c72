// Drives the search box in Chromium. CHROMIUM names the browser where it is not on the PATH.

import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const STRICT_CSP = "default-src 'self'; require-trusted-types-for 'script'";
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
};

export function launch() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
  );
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
}

/** A static host on loopback. `read` gives the body for a path, or nothing. */
export async function host(read, headers = {}) {
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
    const body = read(path);
    const type = TYPES[extname(path) || ".html"] ?? "application/octet-stream";
    response.writeHead(body === undefined ? 404 : 200, { "content-type": type, ...headers });
    response.end(body);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const close = () => server.close().closeAllConnections();
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

/** Reads the files of a folder that is served under `base`. */
export function folder(root, base = "/") {
  return (path) => {
    const named = join(root, path.slice(base.length));
    const isFile = (file) => statSync(file, { throwIfNoEntry: false })?.isFile();
    const file = [named, join(named, "index.html"), `${named}.html`].find(isFile);
    return path.startsWith(base) && file ? readFileSync(file) : undefined;
  };
}

/** A new visitor's tab, which reaches no other origin and keeps the page's errors in `faults`. */
export async function visit(browser, url, options = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(20_000);
  await page.route(
    (wanted) => wanted.origin !== new URL(url).origin,
    (route) => route.abort(),
  );
  page.faults = [];
  page.requested = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("console", (message) => {
    const isFault = message.type() === "error" && !message.text().startsWith("Failed to load");
    if (isFault) page.faults.push(message.text());
  });
  page.on("request", (request) => page.requested.push(new URL(request.url()).pathname));
  await page.goto(url);
  return page;
}

export const trigger = (page) => page.locator("chops-search").getByRole("button").first();
export const field = (page) => page.locator("chops-search").getByRole("combobox");
export const options = (page) => page.locator("chops-search").getByRole("option");
export const isOpen = (page) => page.locator("chops-search dialog").isVisible();

/** What axe finds wrong within `selector`. */
export async function violations(page, selector = "html") {
  await page.evaluate(axe.source);
  const found = await page.evaluate((within) => axe.run(within), selector);
  return found.violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
}
