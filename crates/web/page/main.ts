// Joins the page's parts. All that the sandbox does is the player's doing, in the worker.

import { checkSimd } from "../js/simd.js";
import { byId, setAttribute, setText } from "./dom.js";
import { Editor } from "./editor.js";
import { Engine } from "./engine.js";
import { download, workInFile } from "./files.js";
import { listenToKeys } from "./keyboard.js";
import { MOST_SCENE_BYTES, tooLarge } from "./limits.js";
import { linkTo, workIn } from "./links.js";
import type { Catalogue, Input, Reply, Status, Work } from "./messages.js";
import { listenToPointers } from "./pointer.js";
import { type Kept, keep, recall } from "./storage.js";
import { addWidgets } from "./widgets.js";

/** Milliseconds after the last key, when the text is tried. */
const TYPING_PAUSE = 450;
/** From this width on, the text is shown from the start. */
const ROOM_FOR_TEXT = 1200;

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const engine = new Engine(canvas, { ready, reply, stopped });
const editor = new Editor(typed);

let showStatus: ((status: Status) => void) | undefined;
/** What the worker last had, to start another from. */
let current: Work | undefined;
let own: Work | undefined;
/** The typing that was left unfinished before a reload, until it is shown. */
let draft: string | undefined;
let typing: ReturnType<typeof setTimeout> | undefined;
let canKeep = true;
/** How often the worker has been stopped since it last answered. */
let stops = 0;

const send = (input: Input): void => engine.send({ input });
const refuse = (error: unknown): void => send({ refusal: error instanceof Error ? error.message : String(error) });
const open = (work: Work | undefined): void => work && engine.send({ open: work });

function remember(changes: Kept): void {
  keep(changes).catch(() => {
    if (canKeep) refuse("this browser will not keep your work over a reload; Save (V) makes a file of it");
    canKeep = false;
  });
}

function ready(catalogue: Catalogue): void {
  showStatus ??= addWidgets(catalogue, send, () => open(own));
}

function reply({ status, work, mistake, downloads }: Reply): void {
  stops = 0;
  byId("cover").hidden = true;
  showStatus?.(status);
  downloads.forEach((file) => download(file).catch(refuse));
  if (work) noteWork(work, status.isUnsaved);
  if (mistake !== undefined) editor.mark(mistake);
  if (byId("own-work").hidden && own) byId("own-work").hidden = false;
}

function noteWork({ name, content, isTyped }: Work & { isTyped: boolean }, isOwn: boolean): void {
  current = { name, content };
  if (isOwn) remember({ own: (own = current) });
  // Typing may have gone on since, or have been left unfinished before a reload.
  const unfinished = isTyped ? editor.text : draft;
  remember({ current, draft: unfinished === content ? undefined : unfinished });
  if (!isTyped) editor.show(draft ?? (typeof content === "string" ? content : undefined));
  if (draft !== undefined) tryText();
  draft = undefined;
}

function typed(): void {
  clearTimeout(typing);
  typing = setTimeout(tryText, TYPING_PAUSE);
  if (editor.text.length <= MOST_SCENE_BYTES) remember({ draft: editor.text });
}

function tryText(): void {
  if (editor.text.length > MOST_SCENE_BYTES) editor.mark(tooLarge("this text", MOST_SCENE_BYTES));
  else engine.send({ retype: editor.text });
}

/** Starts again from the last work that ran, and paused, or it might stop in the same way. */
function stopped(why: string): void {
  stops++;
  if (!showStatus || stops > 2) {
    byId("cover").hidden = false;
    return setText(byId("cover"), `Jostle could not start: ${why}.`);
  }
  if (current && stops === 1) engine.send({ open: current, isFirst: true });
  send({ key: { key: " " } });
  refuse(`The scene was stopped: ${why}. Make it smaller, or run it with the \`jostle\` command.`);
  engine.start();
}

async function openLink(): Promise<void> {
  const { hash, pathname, search } = location;
  // Without it in the address, a reload keeps what is built on the link's scene.
  if (hash) history.replaceState(null, "", pathname + search);
  await workIn(hash).then(open, refuse);
}

async function share(): Promise<void> {
  if (typeof current?.content !== "string") throw new Error("a link cannot carry a snapshot; Snapshot (K) saves it");
  const field = byId<HTMLInputElement>("link");
  field.value = await linkTo(current.name, current.content);
  setText(byId("copied"), "The whole scene is in the link. Nothing is uploaded.");
  byId<HTMLDialogElement>("sharing").showModal();
  field.select();
  // Where the clipboard is closed to the page, the link is there to be copied.
  const copied = (): void =>
    setText(byId("copied"), "Copied. The whole scene is in the link, and nothing is uploaded.");
  await navigator.clipboard?.writeText(field.value).then(copied, () => {});
}

function showText(isShown: boolean): void {
  byId("text").hidden = !isShown;
  setAttribute(byId("show-text"), "aria-pressed", isShown);
}

function listen(): void {
  listenToPointers(canvas, send);
  listenToKeys(canvas, send);
  const chooser = byId<HTMLInputElement>("file");
  const openFile = (files?: FileList | null): unknown => files?.[0] && workInFile(files[0]).then(open, refuse);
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
  byId("share").onclick = () => share().catch(refuse);
  byId("show-text").onclick = () => showText(byId("text").hidden !== false);
  onhashchange = openLink;
}

async function start(): Promise<void> {
  checkSimd();
  showText(innerWidth >= ROOM_FOR_TEXT);
  listen();
  const isLinked = location.hash.includes("scene=");
  const kept = Promise.all([recall("current"), recall("own"), recall("draft")]);
  [current, own, draft] = await kept.catch(() => []);
  if (isLinked) draft = undefined;
  if (current) engine.send({ open: current, isFirst: true });
  await openLink();
  engine.start();
}

start().catch((error: Error) => setText(byId("cover"), error.message));
