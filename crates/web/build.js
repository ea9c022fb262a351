// @ts-check
// Builds the package into pkg, and the page into site; or only the one that is named. It needs Rust with the target
// wasm32-unknown-unknown.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { build } from "vite";

const LICENCES = "licences/rust-licences.txt";

/** @type {(command: string, ...args: string[]) => unknown} */
const run = (command, ...args) => execFileSync(command, args, { stdio: "inherit" });

/** @type {(crate: string, folder: string) => void} */
function compile(crate, folder) {
  const target = "wasm32-unknown-unknown";
  const module = path.join(process.env.CARGO_TARGET_DIR ?? "target", target, "release", `jostle_${crate}.wasm`);
  fs.rmSync(folder, { recursive: true, force: true });
  run("cargo", "build", "--locked", "--package", `jostle-${crate}`, "--release", "--target", target);
  run("cargo", "run", "--locked", "--package", "jostle-glue", "--", module, folder);
}

/** @type {() => void} */
function buildPackage() {
  compile("web", "pkg");
  run(process.execPath, "node_modules/typescript/bin/tsc");
  for (const file of ["../../LICENSE", "README.md", LICENCES]) fs.copyFileSync(file, `pkg/${path.basename(file)}`);
  // The project's own manifest is the one that a git URL installs.
  const text = fs.readFileSync("../../package.json", "utf8").replaceAll("./crates/web/pkg/", "./");
  const manifest = { ...JSON.parse(text), private: undefined, files: undefined, scripts: undefined };
  fs.writeFileSync("pkg/package.json", JSON.stringify(manifest, null, 2) + "\n");
}

/** @type {() => Promise<void>} */
async function buildSite() {
  compile("sandbox", "page/native");
  run(process.execPath, "node_modules/typescript/bin/tsc", "--project", "page");
  await build({
    configFile: false,
    logLevel: "warn",
    root: "page",
    base: "./",
    worker: { format: "es" },
    build: { outDir: "../site", emptyOutDir: true, license: { fileName: "licences.md" } },
  });
  fs.copyFileSync(LICENCES, `site/${path.basename(LICENCES)}`);
}

const only = process.argv[2];
if (only !== "site") buildPackage();
if (only !== "pkg") await buildSite();
