// Carries calls and arrays to the WebAssembly part.

/// <reference lib="esnext.disposable" preserve="true" />

import type { Native } from "./native.js";
import type { Point } from "./types.js";

/** No longer text or snapshot is copied into the module's memory. */
const MOST_BYTES = 2 ** 29;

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

/** Rows of `width` numbers each, one after another. */
function flattened(key: string, rows: ArrayLike<unknown>[], width: number): unknown[] {
  const odd = rows.findIndex((row) => row?.length !== width);
  if (odd >= 0) throw new RangeError(`row ${odd} of \`${key}\` must have ${width} numbers, as must every row`);
  return rows.flatMap((row) => Array.from(row));
}

/** A flat array from a number, an array of numbers, or an array of rows. It may hold no more than `most`. */
export function floats(
  key: string,
  values: number | ArrayLike<number> | Point[],
  width: number,
  most: number,
): Float32Array {
  const hasRows = Array.isArray(values) && values.some((value) => typeof value === "object");
  const flat = typeof values === "number" ? [values] : hasRows ? flattened(key, values, width) : values;
  const isNumbers = Array.isArray(flat) ? flat.every((value) => typeof value === "number") : ArrayBuffer.isView(flat);
  if (!isNumbers) throw new TypeError(`\`${key}\` must be an array of numbers`);
  if (flat.length > most) throw new RangeError(`\`${key}\` has ${flat.length} numbers, and takes at most ${most}`);
  return flat instanceof Float32Array ? flat : Float32Array.from(flat as ArrayLike<number>);
}

/** Red, green and blue from 0 to 255. If none is over 1 they are shares, unless they come as bytes. */
export function colorRows(key: string, values: ArrayLike<number>, most: number): Float32Array {
  const colors = floats(key, values, 3, most);
  if (!colors.every((part) => part >= 0 && part <= 255)) {
    throw new RangeError(`\`${key}\` must be from 0 to 255, or all from 0 to 1`);
  }
  const areBytes = values instanceof Uint8Array || values instanceof Uint8ClampedArray;
  return areBytes || colors.some((part) => part > 1) ? colors : colors.map((part) => Math.round(255 * part));
}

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

  /** Gives its memory back now. The garbage collector does too, but never while synchronous code runs. */
  free(): void {
    this.#native?.free();
    this.#native = undefined;
  }

  /** Frees it at the end of a `using` block. */
  [Symbol.dispose](): void {
    this.free();
  }

  /** @internal */
  protected call<T = void>(name: string, ...values: unknown[]): T {
    return this.native.call(name, values);
  }
}
