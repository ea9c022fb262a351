/** The smallest module that uses a vector instruction. */
const PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];

export function checkSimd(): void {
  if (!globalThis.WebAssembly?.validate(new Uint8Array(PROBE))) {
    throw new Error("Jostle needs WebAssembly SIMD, which this browser lacks; use a newer one");
  }
}
