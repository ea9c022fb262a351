// A scene in an address. It follows the #, so no server ever sees it.

import { LONGEST_NAME, MOST_LINK_LETTERS, MOST_SCENE_BYTES, tooLarge } from "./limits.js";
import type { Work } from "./messages.js";
import { pack, unpack } from "./packing.js";

/** A piece of this many bytes cannot inflate to more than a megabyte. */
const PIECE = 1024;

/** It has `scene`, the deflated text; or `packed`, the same of the packed text. */
export async function linkTo(name: string, text: string): Promise<string> {
  const packed = pack(text);
  const deflated = new Blob([packed]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const letters = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const parts = new URLSearchParams({ name, [packed === text ? "scene" : "packed"]: letters });
  const link = new URL(`#${parts}`, location.href).href;
  if (link.length > MOST_LINK_LETTERS) {
    throw new Error(`its link would be over the limit of ${MOST_LINK_LETTERS} letters; Save (V) makes a file of it`);
  }
  return link;
}

/** Stops as soon as there is too much, since a short link can inflate to gigabytes. */
async function inflate(base64: string): Promise<Blob | undefined> {
  const letters = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(letters, (letter) => letter.charCodeAt(0));
  let fed = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull: (stream) => (fed < bytes.length ? stream.enqueue(bytes.subarray(fed, (fed += PIECE))) : stream.close()),
  });
  const reader = pieces.pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  for (let size = 0; size <= MOST_SCENE_BYTES;) {
    const { value } = await reader.read();
    if (!value) return new Blob(chunks);
    chunks.push(value);
    size += value.length;
  }
  await reader.cancel();
}

async function sceneIn(letters: string, isPacked: boolean): Promise<Blob | undefined> {
  const inflated = await inflate(letters);
  return inflated && isPacked ? new Blob([unpack(await inflated.text())]) : inflated;
}

/** The scene that the part of an address after its # carries, if it carries one. */
export async function workIn(hash: string): Promise<Pick<Work, "name" | "content"> | undefined> {
  const parts = new URLSearchParams(hash.slice(1));
  const letters = parts.get("packed") ?? parts.get("scene");
  if (letters === null) return;
  if (hash.length > MOST_LINK_LETTERS) throw tooLarge("this link", MOST_LINK_LETTERS);
  const scene = await sceneIn(letters, parts.has("packed")).catch(() => {
    throw new Error("this link is damaged or cut off; ask for the whole of it again");
  });
  if (!scene || scene.size > MOST_SCENE_BYTES) throw tooLarge("the scene in this link", MOST_SCENE_BYTES);
  const name = parts.get("name")?.slice(0, LONGEST_NAME) || "shared";
  return { name, content: new Uint8Array(await scene.arrayBuffer()) };
}
