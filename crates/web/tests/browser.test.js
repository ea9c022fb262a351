import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import test from "node:test";

import * as esbuild from "esbuild";
import { build, createServer } from "vite";

import init, { Simulation } from "../pkg/index.js";
import { launch, serve } from "./chromium.js";

await init();
const expected = Simulation.builtIn("bridge");
expected.step(20);

const STEP = `await init(); const s = Simulation.builtIn("bridge"); s.step(20);`;
const browser = await launch();
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "jostle-"));
test.after(() => browser.close().then(() => fs.rmSync(folder, { recursive: true })));

// The folder is a project that has installed the packed package, as the manual says.
const npm = (...args) => execFileSync("npm", args, { cwd: folder, encoding: "utf8" }).trim();
fs.writeFileSync(path.join(folder, "package.json"), "{}");
npm("install", "--offline", "--no-audit", npm("pack", "--silent", path.resolve("pkg")));
const write = (name, text) => fs.writeFileSync(path.join(folder, name), text);

async function open(context, address) {
  const page = await browser.newPage();
  context.after(() => page.close());
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  context.after(() => assert.deepEqual(faults, []));
  await page.goto(address);
  return page;
}

/** Serves a folder as it is, and opens a page of it. */
async function visit(context, root, address) {
  const server = await serve(root);
  context.after(() => server.close());
  return open(context, server.address + address);
}

async function titleOf(page) {
  await page.waitForFunction(() => document.title);
  return page.title();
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

test("the package has the licences and a readme", () => {
  const read = (name) => fs.readFileSync(path.join(folder, "node_modules/jostle-sim", name), "utf8");
  assert.equal(read("LICENSE"), fs.readFileSync("../../LICENSE", "utf8"));
  assert.match(read("README.md"), /npm install/);
  assert.match(read("rust-licences.txt"), /^glam /m);
});

test("it runs under Vite, in development and built", async (context) => {
  const program = `import init, { Simulation } from "jostle-sim"; ${STEP} document.title = s.stateHash();`;
  write("index.html", `<script type="module">${program}</script>`);
  const settings = { configFile: false, root: folder, logLevel: "error" };
  const server = await createServer({ ...settings, server: { port: 0, host: "127.0.0.1" } });
  context.after(() => server.close());
  await server.listen();
  assert.equal(await titleOf(await open(context, server.resolvedUrls.local[0])), expected.stateHash());
  await build(settings);
  assert.equal(await titleOf(await visit(context, path.join(folder, "dist"), "index.html")), expected.stateHash());
});

test("it runs under esbuild as the manual says, and otherwise says what is missing", async (context) => {
  const manual = fs.readFileSync("../../docs/javascript.md", "utf8");
  const [, imports, start] = /```js\n(import [^`]*\.wasm";\n)([^`]*)```/.exec(manual);
  const report = `.then((text) => (document.title = text), (error) => (document.title = error.message))`;
  const titleWith = async (start, format) => {
    write("main.js", `${imports} (async () => { ${start} ${STEP} return s.stateHash(); })()${report}`);
    const settings = { bundle: true, format, loader: { ".wasm": "file" }, logLevel: "error" };
    await esbuild.build({ ...settings, absWorkingDir: folder, entryPoints: ["main.js"], outdir: "out" });
    write("out/index.html", `<script ${format ? 'type="module"' : ""} src="main.js"></script>`);
    return titleOf(await visit(context, path.join(folder, "out"), "index.html"));
  };
  for (const format of [undefined, "esm"]) {
    assert.equal(await titleWith(start, format), expected.stateHash());
    assert.match(await titleWith("", format), /pass its URL to init/);
  }
});
