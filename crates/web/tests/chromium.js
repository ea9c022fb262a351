// @ts-check
// A real browser, and a server for it.

import { execSync } from "node:child_process";

import { chromium } from "playwright-core";
import { preview } from "vite";

/** @type {() => Promise<import("playwright-core").Browser>} */
export function launch() {
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
  return chromium.launch({ executablePath });
}

/**
 * Serves a folder as it is.
 * @type {(root: string) => Promise<{ address: string, close: () => Promise<void> }>}
 */
export async function serve(root) {
  const server = await preview({
    configFile: false,
    logLevel: "error",
    root,
    appType: "mpa",
    build: { outDir: "." },
    preview: { port: 0, host: "127.0.0.1" },
  });
  return { address: server.resolvedUrls?.local[0] ?? "", close: () => server.close() };
}

/**
 * Keeps a list in the page, `replies`, of what its worker answers, each with its time.
 * @type {(page: import("playwright-core").Page) => Promise<unknown>}
 */
export function overhear(page) {
  return page.addInitScript(() => {
    /** @type {object[]} */
    const replies = [];
    class Overheard extends Worker {
      /** @param {ConstructorParameters<typeof Worker>} args */
      constructor(...args) {
        super(...args);
        this.addEventListener("message", ({ data: { reply } }) => {
          if (reply) replies.push({ ...reply, pixels: undefined, time: performance.now() });
        });
      }
    }
    Object.assign(globalThis, { replies, Worker: Overheard });
  });
}
