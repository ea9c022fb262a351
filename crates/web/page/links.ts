// A scene in an address. It follows the #, so no server ever sees it.

import { MOST_LINK_LETTERS, MOST_SCENE_BYTES, tooLarge } from "./limits.js";
import type { Work } from "./messages.js";

const LONGEST_NAME = 80;

export async function linkTo(name: string, text: string): Promise<string> {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const scene = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const link = new URL(`#${new URLSearchParams({ name, scene })}`, location.href).href;
  if (link.length > MOST_LINK_LETTERS) {
    throw new Error(`its link would be over the limit of ${MOST_LINK_LETTERS} letters; Save (V) makes a file of it`);
  }
  return link;
}

/** Stops as soon as there is too much, since a short link can unpack to gigabytes. */
async function unpack(scene: string): Promise<Uint8Array | undefined> {
  const letters = atob(scene.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(letters, (letter) => letter.charCodeAt(0))]);
  const reader = packed.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  for (let size = 0; size <= MOST_SCENE_BYTES;) {
    const { value } = await reader.read();
    if (!value) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    chunks.push(value);
    size += value.length;
  }
  await reader.cancel();
}

/** The scene that the part of an address after its # carries, if it carries one. */
export async function workIn(hash: string): Promise<Work | undefined> {
  const parts = new URLSearchParams(hash.slice(1));
  const scene = parts.get("scene");
  if (scene === null) return;
  if (hash.length > MOST_LINK_LETTERS) throw tooLarge("this link", MOST_LINK_LETTERS);
  const content = await unpack(scene).catch(() => {
    throw new Error("this link is damaged or cut off; ask for the whole of it again");
  });
  if (!content) throw tooLarge("the scene in this link", MOST_SCENE_BYTES);
  return { name: parts.get("name")?.slice(0, LONGEST_NAME) || "shared", content };
}
