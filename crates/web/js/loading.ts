// Finds and loads the WebAssembly.

import load, { type InitInput } from "./native.js";
import { checkSimd } from "./simd.js";

const REMEDY = 'have your bundler copy "jostle-sim/native_bg.wasm", and pass its URL to init';

let loading: Promise<unknown> | undefined;
let isLoaded = false;

async function loadFromBeside(): Promise<unknown> {
  try {
    const url = new URL("./native_bg.wasm", import.meta.url);
    // Node cannot fetch a file, and a bundler would try to follow an import of its `fs`.
    const files = url.protocol === "file:" ? globalThis.process?.getBuiltinModule?.("node:fs") : undefined;
    return await load({ module_or_path: files?.readFileSync(url) ?? url });
  } catch (cause) {
    throw new Error(`Jostle cannot load its WebAssembly from beside its script (${cause}); ${REMEDY}`, { cause });
  }
}

/** Loads the WebAssembly: from beside this file, or from the URL, bytes or module that is given. Call it first. */
export async function init(source?: InitInput | Promise<InitInput>): Promise<void> {
  checkSimd();
  loading ??= source === undefined || source === null ? loadFromBeside() : load({ module_or_path: source });
  try {
    await loading;
    isLoaded = true;
  } catch (error) {
    loading = undefined;
    throw error;
  }
}

export function checkLoaded(): void {
  if (!isLoaded) throw new Error("Jostle is not loaded yet; `await init()` first");
}
