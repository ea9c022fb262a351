// The list of scenes: those that were built in this browser, and the examples.

import type { Desk } from "./desk.js";
import { byId, make } from "./dom.js";
import { LONGEST_NAME } from "./limits.js";
import type { Catalogue, Input } from "./messages.js";
import { type Kept, ownScenes } from "./storage.js";

const PICTURE = { width: 240, height: 150 };

/** A small copy of what a canvas shows, as an address. */
export function pictureOf(canvas: HTMLCanvasElement): string {
  const small = make("canvas", PICTURE);
  const scale = Math.max(small.width / canvas.width, small.height / canvas.height);
  const [width, height] = [canvas.width * scale, canvas.height * scale];
  const context = small.getContext("2d", { willReadFrequently: true });
  if (context) context.imageSmoothingQuality = "medium";
  context?.drawImage(canvas, (small.width - width) / 2, (small.height - height) / 2, width, height);
  return small.toDataURL("image/jpeg", 0.85);
}

function cardFor(kept: Kept, desk: Desk, close: () => void): HTMLElement {
  const picture = kept.picture ? [make("img", { src: kept.picture, alt: "" })] : [];
  const open = make("button", { className: "picture", ariaLabel: `Open ${kept.name}` }, ...picture);
  open.onclick = () => {
    desk.play(kept);
    close();
  };

  const name = make("input", { value: kept.name, maxLength: LONGEST_NAME, ariaLabel: "Name", title: "Rename" });
  name.onchange = () => {
    name.value = name.value.trim() || kept.name;
    open.ariaLabel = `Open ${name.value}`;
    desk.rename(kept, name.value);
  };

  const when = new Date(kept.time ?? 0).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  // What is deleted can be had back for as long as the list is shown.
  const remove = make("button", {}, "Delete");
  remove.onclick = () => {
    desk.setOwn(kept, !kept.isOwn);
    open.disabled = name.disabled = !kept.isOwn;
    remove.textContent = kept.isOwn ? "Delete" : "Restore";
  };
  return make("li", {}, open, name, make("time", {}, when), remove);
}

export function addGallery({ scenes }: Catalogue, desk: Desk, send: (input: Input) => void): void {
  const dialog = byId<HTMLDialogElement>("gallery");
  scenes.forEach(({ name, hint }, scene) => {
    const button = make("button", { ariaLabel: name }, make("strong", {}, name), make("span", {}, hint));
    button.onclick = () => {
      send({ scene });
      dialog.close();
    };
    byId("examples").append(make("li", {}, button));
  });
  byId("scenes").onclick = async () => {
    const own = await ownScenes().catch(() => []);
    byId("own").replaceChildren(...own.map((kept) => cardFor(desk.own(kept), desk, () => dialog.close())));
    dialog.showModal();
    dialog.querySelector("div")?.scrollTo(0, 0);
  };
}
