// Carries calls and arrays to the WebAssembly part, and its answers back.

import load, { type InitInput, type Native } from "./native.js";
import { checkSimd } from "./simd.js";
import type { Assembly, Point } from "./types.js";

/** No longer text or snapshot is copied into the module's memory. */
const MOST_BYTES = 2 ** 29;

let loading: Promise<unknown> | undefined;
let isLoaded = false;

/** Loads the WebAssembly: from beside this file, or from the URL, bytes or module that is given. Call it first. */
export async function init(source?: InitInput | Promise<InitInput>): Promise<void> {
  checkSimd();
  const url = new URL("./native_bg.wasm", import.meta.url);
  // Node cannot fetch a file, and a bundler would try to follow an import of its `fs`.
  const files = url.protocol === "file:" ? globalThis.process?.getBuiltinModule?.("node:fs") : undefined;
  loading ??= load({ module_or_path: source ?? files?.readFileSync(url) ?? url });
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

export function whole(key: string, value: number): number {
  if (Number.isSafeInteger(value) && value >= 0) return value;
  throw new RangeError(`\`${key}\` must be a whole number, zero or more, not ${value}`);
}

export function text(key: string, value: string): string {
  if (typeof value !== "string") throw new TypeError(`\`${key}\` must be a string`);
  if (value.length > MOST_BYTES / 8) throw new RangeError(`\`${key}\` is over the limit of ${MOST_BYTES / 8} letters`);
  return value;
}

export function bytes(key: string, value: ArrayBuffer | ArrayBufferView): Uint8Array {
  if (value?.byteLength === undefined) throw new TypeError(`\`${key}\` must be a Uint8Array or an ArrayBuffer`);
  if (value.byteLength > MOST_BYTES) throw new RangeError(`\`${key}\` is over the limit of ${MOST_BYTES} bytes`);
  return ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value);
}

/** A flat array from a number, an array of numbers, or an array of rows. It may hold no more than `most`. */
export function floats(key: string, values: number | ArrayLike<number> | Point[], most: number): Float32Array {
  const flat = typeof values === "number" ? [values] : Array.isArray(values) ? values.flat() : values;
  const isNumbers = Array.isArray(flat) ? flat.every((value) => typeof value === "number") : ArrayBuffer.isView(flat);
  if (!isNumbers) throw new TypeError(`\`${key}\` must be an array of numbers`);
  if (flat.length > most) throw new RangeError(`\`${key}\` has ${flat.length} numbers, and takes at most ${most}`);
  return flat instanceof Float32Array ? flat : Float32Array.from(flat as ArrayLike<number>);
}

function renamed(value: unknown, rename: (key: string) => string): unknown {
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [rename(key), item]));
}

const inSnakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** As JSON, with keys in snake case. */
export function encode(request: object): string {
  let lastKey = "";
  return JSON.stringify(request, (key: string, value: unknown) => {
    lastKey = /^\d+$/.test(key) ? lastKey : key;
    if (typeof value === "number" && !Number.isFinite(value)) {
      throw new RangeError(`\`${lastKey}\` must be a finite number, not ${value}`);
    }
    if (ArrayBuffer.isView(value)) return Array.from(value as Float32Array);
    return renamed(value, inSnakeCase);
  });
}

function decode<T>(reply: string): T {
  const inCamelCase = (name: string): string => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return JSON.parse(reply, (_, value: unknown) => renamed(value, inCamelCase));
}

type Used = {
  balls: [number, number];
  links: [number, number];
  joint: number;
  obstacle: number;
  force: number;
  emitter: number;
  drain: number;
};

const range = ([start, end]: [number, number]): number[] => Array.from({ length: end - start }, (_, at) => start + at);

/** The WebAssembly simulation, and the ways to talk to it. */
export class Bridge {
  #native: Native | undefined;

  /** @internal */
  protected get native(): Native {
    if (!this.#native) throw new Error("this simulation has been freed");
    return this.#native;
  }

  /** @internal */
  protected set native(native: Native) {
    this.free();
    this.#native = native;
  }

  /** Gives its memory back now. Otherwise the garbage collector does, in its own time. */
  free(): void {
    this.#native?.free();
    this.#native = undefined;
  }

  /** @internal */
  protected call<T = void>(name: string, args: object = {}): T {
    return decode(this.native.call(inSnakeCase(name), text("arguments", encode(args))));
  }

  /** @internal */
  protected add(kind: string, keys: object): Used {
    return this.call("add", { kind, keys });
  }

  /** @internal */
  protected build(kind: string, keys: object): Assembly {
    const used = this.add(kind, keys);
    return { balls: range(used.balls), links: range(used.links) };
  }
}
