// Files, on their way in and out.

import { make } from "./dom.js";
import { MOST_SCENE_BYTES, MOST_SNAPSHOT_BYTES, tooLarge } from "./limits.js";
import type { Download, Work } from "./messages.js";

/** Milliseconds in which a browser has surely begun a download. */
const DOWNLOAD_TIME = 60_000;

export async function workInFile(file: File): Promise<Pick<Work, "name" | "content">> {
  const isSnapshot = (await file.slice(1, 7).text()) === "JOSTLE";
  const limit = isSnapshot ? MOST_SNAPSHOT_BYTES : MOST_SCENE_BYTES;
  if (file.size > limit) throw tooLarge(file.name, limit);
  return { name: file.name, content: new Uint8Array(await file.arrayBuffer()) };
}

function asPng({ bytes, width }: Download): Promise<Blob> {
  const image = new ImageData(new Uint8ClampedArray(bytes.buffer), width);
  const canvas = new OffscreenCanvas(width, image.height);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas.convertToBlob();
}

export async function download(file: Download): Promise<void> {
  const blob = file.width ? await asPng(file) : new Blob([file.bytes], { type: "application/octet-stream" });
  const href = URL.createObjectURL(blob);
  make("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIME);
}
