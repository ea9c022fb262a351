// Nothing that a person has made in the page is lost.

import assert from "node:assert/strict";
import test from "node:test";

import { sceneText } from "../pkg/index.js";
import {
  ROOM,
  builds,
  built,
  button,
  choose,
  downloaded,
  editorOf,
  home,
  isNamed,
  linkOf,
  linkTo,
  ownNames,
  pick,
  says,
  settle,
  shows,
  status,
  visit,
} from "./visitor.js";

const TYPO = ROOM.replace("radius", "radis");
const buildsWall = (page, y = 20) => builds(page, "Wall", [10, y], [40, y]);

test("each scene that was built on is listed, and can be renamed, deleted and restored", async (context) => {
  const page = await visit(context);
  const first = await buildsWall(page);
  await pick(page, "cradle");
  await isNamed(page, "cradle");
  await page.getByRole("slider", { name: "Friction" }).fill("0.5");
  await pick(page, "bowl");
  await isNamed(page, "bowl");
  await page.reload();
  await isNamed(page, "bowl");
  assert.deepEqual(await ownNames(page), ["cradle", "room"]);

  await button(page, "Scenes").click();
  const cards = page.locator("#own li");
  await cards.last().getByRole("textbox").fill("my wall");
  assert.equal(
    await cards
      .last()
      .locator("img")
      .evaluate((picture) => picture.naturalWidth),
    240,
  );
  assert.match(await cards.last().locator("time").textContent(), /\d:\d\d/);
  for (const [card, name] of [
    [1, "Delete"],
    [1, "Restore"],
    [0, "Delete"],
  ]) {
    await cards.nth(card).getByRole("button", { name }).click();
  }
  await button(page, "Open my wall").click();
  await isNamed(page, "my wall");
  assert.equal(await built(page), first);
  assert.deepEqual(await ownNames(page), ["my wall"]);
});

test("a reload loses nothing that a slow store has yet to take", async (context) => {
  const page = await visit(context);
  await isNamed(page, "room");
  await page.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open("jostle").onsuccess = ({ target: { result } }) => {
          const store = result.transaction("kept", "readwrite").objectStore("kept");
          const keepBusy = () => resolve(void (store.get("open").onsuccess = keepBusy));
          store.get("open").onsuccess = keepBusy;
        };
      }),
  );
  const text = await buildsWall(page);
  await page.goto(linkTo(ROOM, "next"));
  await isNamed(page, "next");
  await page.reload();
  await isNamed(page, "next");
  await pick(page, "Open room");
  await isNamed(page, "room");
  assert.equal(await built(page), text);
});

test("each tab keeps its own work, even if both began with the same", async (context) => {
  const page = await visit(context);
  await buildsWall(page);
  for (const [address, y] of [
    [linkTo(ROOM), 30],
    [home, 70],
  ]) {
    const other = await visit(context, { address, beside: page });
    await isNamed(other, "room");
    const texts = [await buildsWall(other, y), await buildsWall(page, y + 10)];
    for (const [index, tab] of [other, page].entries()) {
      await tab.reload();
      await isNamed(tab, "room");
      assert.equal(await built(tab), texts[index]);
    }
    await other.close();
  }
  assert.equal((await ownNames(page)).length, 3);
});

test("what the first page stored is still there", async (context) => {
  const own = { name: "mine", content: ROOM.replace("10", "11") };
  const page = await visit(context, { address: "about:blank" });
  await page.route(`${home}old`, (route) =>
    route.fulfill({ contentType: "text/html", body: '<link rel="icon" href="data:,">' }),
  );
  await page.goto(`${home}old`);
  await page.evaluate(
    (slots) =>
      new Promise((resolve) => {
        const opening = indexedDB.open("jostle");
        opening.onsuccess = resolve;
        opening.onupgradeneeded = () => {
          const store = opening.result.createObjectStore("kept");
          Object.entries(slots).forEach(([key, value]) => store.put(value, key));
        };
      }),
    { own, current: { name: "room", content: ROOM }, draft: TYPO },
  );
  await page.goto(home);
  await says(page, "#mistake", "Line 7");
  assert.equal(await built(page), ROOM);
  assert.deepEqual((await ownNames(page)).sort(), ["mine", "room"]);
  await pick(page, "Open mine");
  await isNamed(page, "mine");
  assert.equal(await built(page), own.content);
});

test("text with a mistake is saved and linked, and outlasts another scene and a tool", async (context) => {
  const page = await visit(context);
  await shows(page, "radius");
  await editorOf(page).fill(TYPO);
  assert.equal((await downloaded(page, "Save")).bytes.toString(), TYPO);
  await says(page, "#notice", "with its mistake");
  await says(await visit(context, { address: await linkOf(page) }), "#mistake", "Line 7");
  await page.keyboard.press("Escape");

  await pick(page, "cradle");
  await isNamed(page, "cradle");
  await editorOf(page).press("Control+z");
  await settle(page);
  assert.doesNotMatch(await editorOf(page).textContent(), /radis/);
  await pick(page, "Open room");
  await says(page, "#mistake", "Line 7");
  await buildsWall(page);
  await pick(page, "Open room (unfinished text)");
  await shows(page, "radis");
});

test("Ctrl+S saves what has only just been typed", async (context) => {
  const page = await visit(context);
  await shows(page, "radius");
  await editorOf(page).fill(`${ROOM}# new`);
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Control+s")]);
  assert.match(String(Buffer.concat(await (await download.createReadStream()).toArray())), /# new/);
});

test("text that is stopped stays in the editor, and undo goes on working", async (context) => {
  const page = await visit(context);
  const texts = [ROOM, await buildsWall(page), await buildsWall(page, 30)];
  await editorOf(page).fill(
    "version = 1\nworld.substeps = 10000\nfill = [{ box = { min = [0, 0], max = [500, 500] } }]",
  );
  await says(page, "#mistake", "limit of 6 seconds");
  await shows(page, "10000");
  for (const text of texts.reverse()) {
    await settle(page);
    assert.equal(await built(page), text);
    await button(page, "Undo").click({ force: true });
  }
  assert.ok((await ownNames(page)).includes("room (unfinished text)"));
});

test("a file with a typo opens in the editor, at that line", async (context) => {
  const page = await visit(context, { device: { viewport: { width: 900, height: 700 } } });
  await isNamed(page, "room");
  await choose(page, "long.toml", Buffer.from(`${"#\n".repeat(300)}version = 1\n[ball]`));
  await says(page, "#mistake", "Line 302: `ball` must be a list");
  assert.doesNotMatch(await page.locator("#mistake").textContent(), /--set/);
  await says(page, ".cm-lintRange-error", "[ball]");
});

test("three seconds of water make a link that a chat takes, or say that some will not", async (context) => {
  const page = await visit(context, { address: linkTo(sceneText("empty"), "empty") });
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await isNamed(page, "empty");
  await linkOf(page);
  assert.equal(await page.locator("#warning").textContent(), "");
  await page.keyboard.press("Escape");

  await button(page, "Water").click();
  await page.locator("canvas").hover();
  await page.mouse.down();
  await page.waitForFunction((end) => globalThis.replies.at(-1).status.frame > end, (await status(page)).frame + 180);
  await page.mouse.up();
  await settle(page);
  const link = await linkOf(page);
  const [text, plain] = [await built(page), linkTo(await built(page))];
  context.diagnostic(`${link.length} letters, and ${plain.length} without packing`);
  assert.ok(link.length < 0.75 * plain.length);
  await says(page, "#warning", "cut a link off");
  await button(page, "Copy").click();
  await button(page, "Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), link);
  const other = await visit(context, { address: link });
  await isNamed(other, "empty");
  assert.equal(await built(other), text);
});

test("a packed link keeps its meaning", async (context) => {
  const packed = `${ROOM}[[fill]]\n\x010.5;20,20 4 4 -8,5 3\x02\n`;
  const page = await visit(context, { address: linkTo(packed).replace("scene=", "packed=") });
  await isNamed(page, "room");
  const points = "points = [\n    [10, 10], [12, 10], [14, 10], [10, 12.5],\n    [11.5, 12.5],\n]";
  assert.equal(await built(page), `${ROOM}[[fill]]\n${points}\n`);
});

test("a link that would inflate to 200 MB is refused before much of it has", async (context) => {
  const before = () => {
    globalThis.fed = 0;
    globalThis.DecompressionStream = class extends DecompressionStream {
      get writable() {
        const writer = super.writable.getWriter();
        const write = (chunk) => writer.write(chunk, (globalThis.fed += chunk.length));
        return new WritableStream({ write, close: () => writer.close() });
      }
    };
  };
  const page = await visit(context, { address: linkTo(Buffer.alloc(200_000_000)), before });
  await says(page, "#fault", "limit of 4 MB");
  assert.ok((await page.evaluate(() => globalThis.fed)) < 10_000);
});
