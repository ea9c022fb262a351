// @ts-check
// Builds the package into pkg. It needs Rust with the target wasm32-unknown-unknown.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

/** @type {(command: string, ...args: string[]) => unknown} */
const run = (command, ...args) => execFileSync(command, args, { stdio: "inherit" });

const target = "wasm32-unknown-unknown";
const module = path.join(process.env.CARGO_TARGET_DIR ?? "target", target, "release", "jostle_web.wasm");

fs.rmSync("pkg", { recursive: true, force: true });
run("cargo", "build", "--locked", "--release", "--target", target);
run("cargo", "run", "--locked", "--package", "jostle-glue", "--", module, "pkg");
run(process.execPath, "node_modules/typescript/bin/tsc");
fs.copyFileSync("../../LICENSE", "pkg/LICENSE");

const manifest = {
  name: "jostle-sim",
  version: /^version = "(.+)"/m.exec(fs.readFileSync("Cargo.toml", "utf8"))?.[1],
  description: "Very many 2D balls, ropes, cloth and liquids by Verlet integration",
  license: "MIT",
  type: "module",
  exports: { ".": { types: "./index.d.ts", default: "./index.js" }, "./native_bg.wasm": "./native_bg.wasm" },
  sideEffects: false,
  engines: { node: ">=20.16" },
};
fs.writeFileSync("pkg/package.json", JSON.stringify(manifest, null, 2) + "\n");
