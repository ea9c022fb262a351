import assert from "node:assert/strict";

import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import test from "node:test";

import { build } from "vite";

import init, { Simulation } from "../pkg/index.js";
import { launch, serve } from "./chromium.js";

await init();
const expected = Simulation.builtIn("bridge");
expected.step(20);

const STEP = `await init(); const s = Simulation.builtIn("bridge"); s.step(20);`;
const browser = await launch();
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "jostle-"));
test.after(() => browser.close().then(() => fs.rmSync(folder, { recursive: true })));

/** Serves a folder as it is, and opens a page of it. */
async function visit(context, root, address) {
  const server = await serve(root);
  const page = await browser.newPage();
  context.after(() => page.close().then(() => server.close()));
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  context.after(() => assert.deepEqual(faults, []));
  await page.goto(server.address + address);
  return page;
}

test("with no bundler, the example draws a cloth", async (context) => {
  const page = await visit(context, ".", "examples/cloth.html");
  await page.waitForFunction(() =>
    document.querySelector("canvas").getContext("2d").getImageData(380, 200, 40, 40).data.some(Boolean),
  );
});

test("it runs in a worker", async (context) => {
  const page = await visit(context, ".", "examples/cloth.html");
  const hash = await page.evaluate((step) => {
    const program = `import init, { Simulation } from "${location.origin}/pkg/index.js"; ${step} postMessage(s.stateHash());`;
    const worker = new Worker(URL.createObjectURL(new Blob([program], { type: "text/javascript" })), {
      type: "module",
    });
    return new Promise((resolve, reject) =>
      Object.assign(worker, { onmessage: (event) => resolve(event.data), onerror: reject }),
    );
  }, STEP);
  assert.equal(hash, expected.stateHash());
});

test("it runs through a bundler", async (context) => {
  fs.cpSync("pkg", path.join(folder, "node_modules/jostle-sim"), { recursive: true });
  const program = `import init, { Simulation } from "jostle-sim"; ${STEP} document.title = s.stateHash();`;
  fs.writeFileSync(path.join(folder, "index.html"), `<script type="module">${program}</script>`);
  await build({ configFile: false, root: folder, logLevel: "error" });
  const page = await visit(context, path.join(folder, "dist"), "index.html");
  await page.waitForFunction(() => document.title);
  assert.equal(await page.title(), expected.stateHash());
});
