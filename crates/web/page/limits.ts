// The largest things that the page takes on. `sandbox/src/lib.rs` has the limit on balls and links.

export const MOST_SCENE_BYTES = 4_000_000;
export const MOST_SNAPSHOT_BYTES = 64_000_000;
/** Browsers refuse a longer address. */
export const MOST_LINK_LETTERS = 1_000_000;
export const LONGEST_NAME = 80;
/** To load a scene, or to step one frame. */
export const MOST_SECONDS = 6;

export function tooLarge(what: string, limit: number): Error {
  const megabytes = limit / 1e6;
  return new Error(`${what} is over the page's limit of ${megabytes} MB; open it with the \`jostle\` command instead`);
}
