// What the tests of the page do to it.

import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import zlib from "node:zlib";

import init from "../pkg/index.js";
import { launch, overhear, serve } from "./chromium.js";

export const PHONE = { viewport: { width: 390, height: 760 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };
export const ROOM = `version = 1
world = { gravity = [0, 0] }
container = { box = { min = [0, 0], max = [100, 100] } }

[[ball]]
position = [50, 50]
radius = 10
color = "#00ff00"
`;

await init();
const browser = await launch();
// The site is not at the server's root, as on most file hosts.
const server = await serve(".");
export const home = `${server.address}site/`;
test.after(() => browser.close().then(server.close));

export const linkTo = (text, name = "room") =>
  `${home}#${new URLSearchParams({ name, scene: zlib.deflateSync(text).toString("base64url") })}`;

/** Whatever the test does, the page may throw nothing, and ask nothing of any other place. It may be a tab `beside` another. */
export async function visit(
  context,
  { address = linkTo(ROOM), device = { viewport: { width: 1280, height: 720 } }, before, beside } = {},
) {
  const page = await (await (beside?.context() ?? browser.newContext(device))).newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page
    .context()
    .on(
      "request",
      (request) => [home, "data:"].some((start) => request.url().startsWith(start)) || faults.push(request.url()),
    );
  context.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  page.setDefaultTimeout(60_000);
  await overhear(page);
  if (before) await page.addInitScript(before);
  await page.goto(address);
  return page;
}

export const status = (page) => page.evaluate(() => globalThis.replies.at(-1).status);
export const built = (page) =>
  page.evaluate(() => globalThis.replies.flatMap((reply) => reply.news).findLast((news) => news.work).work.content);
export const button = (page, name) => page.getByRole("button", { name, exact: true }).first();
export const says = (page, id, text) => page.locator(id).filter({ hasText: text }).waitFor();
export const shows = (page, text) => says(page, "#editor", text);
export const isNamed = (page, name) => page.waitForFunction((title) => document.title === title, `${name} · Jostle`);
export const choose = (page, name, buffer) => page.setInputFiles("#file", { name, mimeType: "text/plain", buffer });

/** Waits until the worker has answered all that has been done so far. */
export async function settle(page, more = 3) {
  const count = await page.evaluate(() => globalThis.replies.length);
  await page.waitForFunction((count) => globalThis.replies.length >= count, count + more);
}

export async function runsOn(page) {
  await settle(page);
  const { frame } = await status(page);
  await page.waitForFunction((frame) => globalThis.replies.at(-1).status.frame > frame + 5, frame);
}

/** The share of the picture that is pure green. */
export const greenShare = (page) =>
  page.evaluate(() => {
    const canvas = document.querySelector("canvas");
    const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    return pixels.filter((pixel) => pixel === 0xff00ff00).length / pixels.length;
  });

/** Where on the screen a place in ROOM is. */
export async function screenOf(page, [x, y]) {
  await isNamed(page, "room");
  const box = await page.locator("canvas").boundingBox();
  const scale = (0.96 * Math.min(box.width, box.height)) / 100;
  return { x: box.x + box.width / 2 + (x - 50) * scale, y: box.y + box.height / 2 - (y - 50) * scale };
}

export async function drag(page, from, to) {
  const [start, end] = [await screenOf(page, from), await screenOf(page, to)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 4 });
  await page.mouse.up();
}

export async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: download.suggestedFilename(), bytes: fs.readFileSync(await download.path()) };
}

export const editorOf = (page) => page.getByRole("textbox", { name: "Scene text" });

/** Opens an example, or with "Open …" a scene of one's own. */
export async function pick(page, name) {
  await button(page, "Scenes").click();
  await button(page, name).click();
}

export async function ownNames(page) {
  await settle(page);
  await button(page, "Scenes").click();
  await page.getByRole("dialog").waitFor();
  const names = await page.locator("#own input").evaluateAll((inputs) => inputs.map((input) => input.value));
  await page.keyboard.press("Escape");
  return names;
}

export async function builds(page, tool, from, to) {
  await button(page, tool).click();
  await drag(page, from, to);
  await settle(page);
  return built(page);
}

export async function linkOf(page) {
  await button(page, "Link").click();
  await page.getByRole("dialog").waitFor();
  return page.getByRole("textbox", { name: "Link" }).inputValue();
}

export async function touchesOn(page) {
  const session = await page.context().newCDPSession(page);
  return async (type, ...places) => {
    const touchPoints = await Promise.all(places.map((place) => screenOf(page, place)));
    await session.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
}
