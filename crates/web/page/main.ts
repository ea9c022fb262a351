// Joins the page's parts. All that the sandbox does is the player's doing, in the worker.

import { checkSimd } from "../js/simd.js";
import { Desk } from "./desk.js";
import { byId, setAttribute, setText } from "./dom.js";
import { Editor } from "./editor.js";
import { Engine } from "./engine.js";
import { download, workInFile } from "./files.js";
import { addGallery, pictureOf } from "./gallery.js";
import { listenToKeys } from "./keyboard.js";
import { workIn } from "./links.js";
import type { Catalogue, Download, Input, Reply, Status } from "./messages.js";
import { listenToPointers } from "./pointer.js";
import { share } from "./sharing.js";
import { leave, recall } from "./storage.js";
import { addWidgets } from "./widgets.js";

/** From this width on, the text is shown from the start. */
const ROOM_FOR_TEXT = 1200;

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const engine = new Engine(canvas, { ready, reply, stopped });
const editor = new Editor(
  () => desk.typed(),
  () => showText(true),
);
const desk: Desk = new Desk(
  editor,
  (job) => engine.send(job),
  () => pictureOf(canvas),
);

let showStatus: ((status: Status) => void) | undefined;
/** How often the worker has been stopped since it last answered. */
let stops = 0;

function send(input: Input): void {
  const isOnlyLooking = input === "leave" || (typeof input === "object" && "move" in input);
  if (!isOnlyLooking) desk.flush();
  engine.send({ input });
}

const refuse = (error: unknown): void => send({ refusal: error instanceof Error ? error.message : String(error) });

function ready(catalogue: Catalogue): void {
  if (showStatus) return;
  showStatus = addWidgets(catalogue, send);
  addGallery(catalogue, desk, send);
}

function reply({ status, news, downloads }: Reply): void {
  stops = 0;
  byId("cover").hidden = true;
  showStatus?.(status);
  news.forEach((item) => ("work" in item ? desk.note(item) : editor.mark(item.mistake)));
  downloads.forEach((file) => download(withDraft(file)).catch(refuse));
}

/** The player saves the last scene that ran, but the text may be newer. */
function withDraft(file: Download): Download {
  const draft = desk.open?.draft;
  if (draft === undefined || !file.name.endsWith(".toml")) return file;
  send({ notice: `Saved ${file.name} as it is typed, with its mistake` });
  return { ...file, bytes: new TextEncoder().encode(draft) };
}

/** Starts again from the last work that ran, and paused, or it might stop in the same way. */
function stopped(why: string): void {
  stops++;
  if (!showStatus || stops > 2) {
    byId("cover").hidden = false;
    return setText(byId("cover"), `Jostle could not start: ${why}.`);
  }
  if (stops === 1) desk.resume(why);
  send({ press: "Pause" });
  refuse(`The scene was stopped: ${why}. Make it smaller, or run it with the \`jostle\` command.`);
  engine.start();
}

async function openLink(): Promise<void> {
  const { hash, pathname, search } = location;
  // Without it in the address, a reload keeps what is built on the link's scene.
  if (hash) history.replaceState(null, "", pathname + search);
  await workIn(hash).then((work) => work && desk.playNew(work), refuse);
}

function showText(isShown: boolean): void {
  byId("text").hidden = !isShown;
  setAttribute(byId("show-text"), "aria-pressed", isShown);
}

function listenForFiles(): void {
  const chooser = byId<HTMLInputElement>("file");
  const openFile = (files?: FileList | null): unknown =>
    files?.[0] && workInFile(files[0]).then((work) => desk.playNew(work), refuse);
  byId("open").onclick = () => chooser.click();
  chooser.onchange = () => {
    openFile(chooser.files);
    chooser.value = "";
  };
  const takeDrop = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") openFile(event.dataTransfer.files);
  };
  addEventListener("dragover", takeDrop, { capture: true });
  addEventListener("drop", takeDrop, { capture: true });
}

function listen(): void {
  listenToPointers(canvas, send);
  listenToKeys(canvas, send);
  listenForFiles();
  for (const dialog of document.querySelectorAll("dialog")) {
    // Its contents cover it, so it is itself only met on its backdrop.
    dialog.onpointerdown = ({ target }) => target === dialog && dialog.close();
  }
  byId("share").onclick = () => share(desk).catch(refuse);
  byId("show-text").onclick = () => showText(byId("text").hidden !== false);
  onhashchange = openLink;
  onpagehide = () => leave(desk.open);
}

async function start(): Promise<void> {
  checkSimd();
  showText(innerWidth >= ROOM_FOR_TEXT);
  listen();
  const kept = await recall().catch(() => undefined);
  if (kept) desk.play(kept, []);
  await openLink();
  engine.start();
}

start().catch((error: Error) => setText(byId("cover"), error.message));
