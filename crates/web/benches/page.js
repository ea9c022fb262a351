// @ts-check
// Plays 20,000 balls in the built page, in a window of 1280 × 720, and counts what is stepped and painted.

import { launch, overhear, serve } from "../tests/chromium.js";

const SECONDS = 10;
const PILE = `version = 1
world = { gravity = [0, -20], sleep = false }
container = { box = { min = [0, 0], max = [330.2, 185] } }
fill = [{ box = { min = [0, 0], max = [330.2, 185] }, count = 20000, lattice = "square", gap = 0.1, gradient = ["#ff595e", "#4d96ff"] }]
`;
/** @type {Record<string, string>} */
const SCENES = {
  "a pile that stays awake": PILE,
  "a dam break": PILE.replace("max = [330.2, 185] }, count", "max = [176.2, 185] }, count"),
  "a pile that is stirred": `${PILE}obstacle = [{ polyline = [[135, 35], [195, 35]], spin = 0.8 }]`,
};

/** @typedef {import("../page/messages.js").Reply & { time: number }} Heard */

const browser = await launch();
const server = await serve("site");
for (const [name, text] of Object.entries(SCENES)) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await overhear(page);
  await page.goto(server.address);
  await page.waitForFunction(() => Reflect.get(globalThis, "replies").length > 60);
  await page.setInputFiles("#file", { name: "bench.toml", mimeType: "text/plain", buffer: Buffer.from(text) });
  await page.waitForTimeout(1000 * (SECONDS + 1));
  /** @type {Heard[]} */
  const replies = await page.evaluate("replies.filter(({ status }) => status.scene === 'bench.toml').slice(30)");
  await page.close();
  const [first, last] = [replies[0], replies[replies.length - 1]];
  const seconds = (last.time - first.time) / 1000;
  const frames = last.status.frame - first.status.frame;
  /** @type {(part: "stepping" | "drawing") => number} */
  const total = (part) => replies.slice(1).reduce((sum, reply) => sum + reply[part], 0);
  console.log(
    `${name}: ${((replies.length - 1) / seconds).toFixed(1)} pictures and ${(frames / seconds).toFixed(1)} frames a second;`,
    `step ${(total("stepping") / frames).toFixed(1)} ms, draw ${(total("drawing") / replies.length).toFixed(1)} ms`,
    `at ${last.size.join(" × ")}`,
  );
}
await server.close();
await browser.close();
