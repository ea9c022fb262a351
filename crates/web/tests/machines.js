// Machines, the selection, and small screens.

import assert from "node:assert/strict";
import test from "node:test";

import {
  PHONE,
  ROOM,
  builds,
  built,
  button,
  drag,
  isNamed,
  linkTo,
  says,
  screenOf,
  settle,
  status,
  touchesOn,
  visit,
} from "./visitor.js";

const YARD = ROOM.replace("[0, 0] }", "[0, -40], friction = 0.8 }").split("[[ball]]")[0];

async function findsAt(page, place, noun) {
  const { x, y } = await screenOf(page, place);
  await page.mouse.move(x, y);
  await says(page, "#finding", noun);
}

test("a car that is drawn is driven by the arrows", async (context) => {
  const page = await visit(context, { address: linkTo(YARD) });
  await button(page, "Pause").click();
  await builds(page, "Crate", [8, 5], [32, 11]);
  await button(page, "Wheel").click();
  for (const axle of [12, 28]) await builds(page, "Drive", [axle, 4], [axle + 4, 4]);
  await page.keyboard.press("Space");
  await page.keyboard.down("ArrowRight");
  await findsAt(page, [90, 9], "Crate");
  await page.keyboard.up("ArrowRight");
  await page.keyboard.down("ArrowLeft");
  await findsAt(page, [10, 9], "Crate");
});

test("a selected thing has sliders of its own, and each drag is one undo", async (context) => {
  const page = await visit(context);
  await builds(page, "Select", [50, 50], [50, 50]);
  const box = await page.getByRole("slider", { name: "Density" }).boundingBox();
  const texts = [await built(page)];
  for (const end of [0.7, 0.9]) {
    await page.mouse.move(box.x + box.width * (end - 0.2), box.y + box.height / 2);
    await page.mouse.down();
    await page.mouse.move(box.x + box.width * end, box.y + box.height / 2, { steps: 5 });
    await page.mouse.up();
    await settle(page);
    texts.push(await built(page));
  }
  await drag(page, [50, 50], [30, 50]);
  await button(page, "Copy").click();
  await page.keyboard.press("Delete");
  await findsAt(page, [30, 50], "Ball");
  assert.match((await status(page)).figures, /^1 ball ·/);
  for (let step = 0; step < 3; step++) await page.keyboard.press("z");
  for (const text of texts.reverse()) {
    await settle(page);
    assert.equal(await built(page), text);
    await page.keyboard.press("z");
  }
});

test("the keys come back from a dismissed list, and a click beside the help closes it", async (context) => {
  const page = await visit(context);
  await isNamed(page, "room");
  await button(page, "Scenes").click();
  await page.getByRole("dialog").press("Escape");
  await settle(page);
  await page.keyboard.press("Space");
  await button(page, "Play").waitFor();
  await button(page, "Help").click();
  await page.getByRole("dialog").waitFor();
  await page.mouse.click(5, 5);
  await page.getByRole("dialog").waitFor({ state: "hidden" });
});

test("a second finger leaves what the first has poured", async (context) => {
  const page = await visit(context, { device: PHONE });
  const touch = await touchesOn(page);
  await button(page, "Sand").tap();
  await touch("touchStart", [20, 20]);
  await settle(page, 30);
  await touch("touchStart", [20, 20], [60, 20]);
  await touch("touchEnd");
  await settle(page);
  assert.match(await built(page), /\[\[fill]]/);
});

test("on a small screen every control is whole, with nothing to scroll", async (context) => {
  const page = await visit(context, { device: PHONE });
  await button(page, "Wall").tap();
  for (const [width, height] of [
    [320, 568],
    [360, 640],
    [640, 360],
    [700, 500],
    [719, 900],
    [844, 390],
  ]) {
    await page.setViewportSize({ width, height });
    for (const tab of ["Tools", "Sliders", "View"]) {
      await button(page, tab).tap();
      const faults = await page
        .locator(":is(header, aside, main) :is(button, input):visible")
        .evaluateAll((controls) => {
          const isWhole = (control) => {
            const { left, right, top, bottom } = control.getBoundingClientRect();
            const places = [
              [left + 4, top + 4],
              [right - 4, bottom - 4],
            ];
            return (
              control.scrollWidth <= control.clientWidth + 1 &&
              places.every((place) => control.contains(document.elementFromPoint(...place)))
            );
          };
          return controls.filter((control) => !isWhole(control)).map((control) => control.textContent || control.id);
        });
      assert.deepEqual(faults, [], `${tab} at ${width} × ${height}`);
    }
  }
});
