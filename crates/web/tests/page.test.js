// The built page, as a person uses it.

import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { Simulation, sceneText } from "../pkg/index.js";
import "./keeping.js";
import "./machines.js";
import {
  PHONE,
  ROOM,
  built,
  button,
  choose,
  downloaded,
  drag,
  editorOf,
  ownNames,
  greenShare,
  home,
  isNamed,
  linkOf,
  linkTo,
  pick,
  runsOn,
  says,
  screenOf,
  settle,
  shows,
  status,
  touchesOn,
  visit,
} from "./visitor.js";

test("it opens on a scene that runs, and every control has a name", async (context) => {
  const page = await visit(context, { address: home });
  await isNamed(page, "playground");
  await runsOn(page);
  assert.equal(await built(page), sceneText("playground"));
  const controls = (await page.locator("body").ariaSnapshot()).match(
    /- (button|slider|combobox|textbox|application).*/g,
  );
  assert.ok(controls.length > 40);
  assert.deepEqual(
    controls.filter((control) => !control.includes('"')),
    [],
  );
  await pick(page, "cloth");
  await isNamed(page, "cloth");
});

test("what the mouse builds is in the text, can be undone, and is there after a reload", async (context) => {
  const page = await visit(context);
  await button(page, "Wall").click();
  await drag(page, [10, 20], [40, 20]);
  await shows(page, "[[obstacle]]");
  const [[x0, y0], [x1, y1]] = JSON.parse(/polyline = (.*)/.exec(await built(page))[1]);
  assert.ok(Math.hypot(x0 - 10, y0 - 20, x1 - 40, y1 - 20) < 0.5);
  await page.keyboard.press("Control+z");
  await settle(page);
  assert.equal(await built(page), ROOM);
  await button(page, "Redo").click();
  await page.getByRole("slider", { name: "Bounce" }).fill("0.5");
  await shows(page, "restitution = 0.5");
  const text = await built(page);
  await page.reload();
  await isNamed(page, "room");
  assert.equal(await built(page), text);

  await pick(page, "cradle");
  await isNamed(page, "cradle");
  await page.reload();
  await isNamed(page, "cradle");
  await pick(page, "Open room");
  await isNamed(page, "room");
  assert.equal(await built(page), text);
});

test("pointing says what is there, and Space after a click pauses", async (context) => {
  const page = await visit(context);
  const middle = await screenOf(page, [50, 50]);
  await button(page, "Fit").click();
  await page.mouse.move(middle.x, middle.y);
  await says(page, "#finding", "radius 10");
  await page.keyboard.down("Space");
  await page.keyboard.down("Space");
  await page.keyboard.up("Space");
  await button(page, "Play").waitFor();
});

test("the keyboard alone builds, on any layout", async (context) => {
  const page = await visit(context);
  await isNamed(page, "room");
  await page.locator("canvas").dispatchEvent("keydown", { key: "ч", code: "KeyX" });
  await page.locator("canvas").focus();
  for (const key of [...Array(9).fill("Shift+ArrowUp"), "Enter", "Shift+ArrowUp", "Shift+ArrowRight", "Enter"]) {
    await page.keyboard.press(key);
  }
  await shows(page, "[[polygon]]");
  await page.keyboard.press("?");
  await page.getByRole("dialog", { name: "How to play" }).waitFor();
  await page.keyboard.press("Escape");
  await settle(page);
  assert.ok(!(await status(page)).on.includes("Help"));
});

test("on a phone, one finger builds and two zoom, in a sharp picture", async (context) => {
  const page = await visit(context, { device: PHONE });
  const touch = await touchesOn(page);
  await button(page, "Pause").tap();
  await button(page, "Crate").tap();
  await touch("touchStart", [10, 10]);
  await touch("touchMove", [30, 25]);
  await touch("touchEnd");
  await settle(page);
  const text = await built(page);
  assert.match(text, /\[\[polygon]]/);
  await page.waitForFunction(() => document.querySelector("canvas").width === 780);
  const before = await greenShare(page);
  await touch("touchStart", [40, 50]);
  await touch("touchStart", [40, 50], [60, 50]);
  await touch("touchMove", [30, 50], [70, 50]);
  await touch("touchEnd");
  await settle(page);
  assert.ok(Math.abs((await greenShare(page)) / before - 4) < 0.3);
  assert.equal(await built(page), text);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});

test("a mistake shows at its line while the last good scene runs on, and survives a reload", async (context) => {
  const page = await visit(context);
  await shows(page, "radius");
  const before = await greenShare(page);
  const text = page.getByRole("textbox", { name: "Scene text" });
  await text.fill(ROOM.replace("radius", "radis"));
  for (const isReloaded of [false, true]) {
    if (isReloaded) await page.reload();
    await says(page, "#mistake", "Line 7: unknown key `radis`; did you mean `radius`?");
    await says(page, ".cm-lintRange-error", "radis");
    await runsOn(page);
    assert.equal(await greenShare(page), before);
  }
  await text.fill(ROOM.replace("radius = 10", "radius = 20"));
  await page.locator("#mistake").waitFor({ state: "hidden" });
  await settle(page);
  assert.ok(Math.abs((await greenShare(page)) / before - 4) < 0.2);
});

test("a link carries what was built to another browser", async (context) => {
  const page = await visit(context);
  await button(page, "Blob").click();
  await drag(page, [20, 80], [30, 80]);
  await shows(page, "[[blob]]");
  const other = await visit(context, { address: await linkOf(page) });
  await isNamed(other, "room");
  assert.equal(await built(other), await built(page));
});

test("scenes, snapshots and pictures are downloaded, and open again", async (context) => {
  const page = await visit(context, { address: home });
  await isNamed(page, "playground");
  await button(page, "Pause").click();
  await choose(page, "ropes.toml", Buffer.from(`\ufeff${sceneText("bridge").replaceAll("\n", "\r\n")}`, "utf16le"));
  await isNamed(page, "ropes.toml");
  const scene = await downloaded(page, "Save");
  assert.deepEqual([scene.name, scene.bytes.toString()], ["ropes.toml", sceneText("bridge")]);
  assert.equal((await downloaded(page, "Picture")).bytes.toString("latin1", 1, 4), "PNG");

  const expected = Simulation.builtIn("bridge");
  expected.step(3);
  await choose(page, "mid.jostle", Buffer.from(expected.toSnapshot()));
  await shows(page, "This is a snapshot");
  await button(page, "Step").click();
  expected.step();
  const snapshot = await downloaded(page, "Snapshot");
  assert.equal(Simulation.fromSnapshot(snapshot.bytes).stateHash(), expected.stateHash());
  // The list is read after all that is being stored.
  await ownNames(page);
  await page.reload();
  await isNamed(page, "mid.jostle");
});

test("a stranger's text stays text", async (context) => {
  const markup = "<img src=x onerror=alert(1)><b>";
  const grouped = `${ROOM}group = "${markup}"\n[[group]]\nname = "${markup}"`;
  const page = await visit(context, { address: linkTo(grouped, markup) });
  await isNamed(page, markup);
  await page.locator("canvas").hover();
  await says(page, "#finding", markup);
  await choose(page, markup, Buffer.from(`version = 1\n"${markup}" = 1`));
  await says(page, "#mistake", markup);
  await editorOf(page).fill(ROOM);
  assert.deepEqual(await ownNames(page), [markup]);
  assert.equal(await page.locator("img:not(.picture img), b").count(), 1);
});

test("what is too large or damaged is refused with the limit, and the scene runs on", async (context) => {
  const page = await visit(context);
  await isNamed(page, "room");
  const comment = `${ROOM}#${"x".repeat(4_000_000)}`;
  for (const [attempt, refusal] of [
    [() => page.goto(linkTo(comment)), "this link is over the page's limit of 4 MB"],
    [() => choose(page, "big.toml", Buffer.from(comment)), "big.toml is over the page's limit of 4 MB"],
    [() => page.goto(linkTo(sceneText("million"))), "over the limit of 300000"],
    [() => choose(page, "cat.png", fs.readFileSync("../../docs/pictures/car.png")), "cat.png is neither a scene nor"],
    [() => page.goto(linkTo(ROOM).slice(0, -9)), "damaged or cut off"],
    [
      () => choose(page, "cut.jostle", Buffer.from(new Simulation().toSnapshot().slice(0, 99))),
      "cut.jostle is damaged",
    ],
  ]) {
    await attempt();
    await says(page, "#fault", refusal);
    await runsOn(page);
    assert.equal(await built(page), ROOM);
  }
});

test("a scene that would take minutes for a frame is stopped, and the last one comes back", async (context) => {
  const page = await visit(context);
  await isNamed(page, "room");
  const fill = "fill = [{ box = { min = [0, 0], max = [500, 500] } }]";
  await page.goto(linkTo(`version = 1\nworld.substeps = 10000\n${fill}`, "endless"));
  await says(page, "#fault", "limit of 6 seconds");
  await button(page, "Play").click();
  await runsOn(page);
  assert.equal(await built(page), ROOM);
});

test("a tab that was hidden does not catch up", async (context) => {
  // A browser gives a hidden tab no refreshes, and then one with a much later time.
  const before = () => {
    const request = requestAnimationFrame;
    globalThis.hiddenFor = 0;
    globalThis.requestAnimationFrame = (call) => request((time) => call(time + globalThis.hiddenFor));
  };
  const page = await visit(context, { before });
  await isNamed(page, "room");
  await page.evaluate(() => (globalThis.hiddenFor = 3_600_000));
  await settle(page, 20);
  const frames = await page.evaluate(() => globalThis.replies.map((reply) => reply.status.frame));
  assert.ok(frames.slice(1).every((frame, index) => frame - frames[index] <= 7));
  assert.equal((await status(page)).fault, null);
  assert.doesNotMatch((await status(page)).figures, / 0 fps/);
});

test("without WebAssembly SIMD the page says so", async (context) => {
  const page = await visit(context, { before: () => (WebAssembly.validate = () => false) });
  await says(page, "#cover", "needs WebAssembly SIMD");
});
