import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import test from "node:test";
import { gzipSync } from "node:zlib";

import init, { Simulation, sceneText } from "../pkg/index.js";

const command = process.env.JOSTLE ?? "../../target/debug/jostle";
const hashOf = (...args) => JSON.parse(execFileSync(command, ["run", ...args, "--json"])).state_hash;

assert.throws(() => new Simulation(), /await init/);
await init();

test("it has the bits of the command", () => {
  for (const name of ["hopper", "cloth", "cart", "water", "crates", "ragdolls", "digger"]) {
    const simulation = Simulation.fromToml(sceneText(name));
    simulation.step(15);
    const resumed = Simulation.fromSnapshot(simulation.toSnapshot().buffer);
    resumed.step(15);
    assert.equal(resumed.stateHash(), hashOf(name, "--frames", "30"), name);
  }
});

test("it opens the command's snapshots", () => {
  for (const path of ["v1", "v2", "v3"].map((version) => `../../tests/fixtures/${version}.jostle`)) {
    const simulation = Simulation.fromSnapshot(fs.readFileSync(path));
    simulation.step(20);
    assert.equal(simulation.stateHash(), hashOf(path, "--frames", "20"));
  }
});

test("the manual runs", async () => {
  for (const page of ["../../docs/javascript.md", "README.md"]) {
    const blocks = [...fs.readFileSync(page, "utf8").matchAll(/```js\n(.*?)```/gs)].map((block) => block[1]);
    assert.ok(blocks.length);
    const program = blocks.filter((block) => !block.includes(".wasm")).join("\n");
    const resolved = program.replace("jostle-sim", import.meta.resolve("../pkg/index.js"));
    await import(`data:text/javascript,${encodeURIComponent(resolved)}`);
  }
});

test("bad input is named and changes nothing", () => {
  const simulation = new Simulation();
  simulation.addBalls([0, 0, 2, 0], { radius: [0.5, 1] });
  const before = simulation.toSnapshot();
  const endless = [];
  endless.push(endless);
  for (const [call, words] of [
    [() => simulation.addBalls([1, 2, 3]), /an x and a y/],
    [() => simulation.addBalls([5, 5, NaN, 0]), /finite/],
    [() => simulation.addBalls([5, 5, 9, 9], { radius: [1, -1] }), /radius/],
    [() => simulation.addBalls([[1, 2, 3], [4]]), /row 0 of `positions` must have 2/],
    [() => simulation.addBalls([[1, 2], 3, 4]), /row 1/],
    [() => simulation.addPolygon([[0, 0]]), /addPolygon\({ corners }\)/],
    [() => simulation.addBall([0, 0], 2), /one object/],
    [() => simulation.addBall(endless), /hold itself/],
    [() => simulation.applyForce(0, [1n, 2n]), /cannot be a bigint/],
    [() => simulation.castRay([0, 0], [1, 1], { ignore: 5 }), /`ignore` must be a list/],
    [() => simulation.render(16_385, 1), /limit of 16384/],
    [() => simulation.addBalls("no"), /array of numbers/],
    [() => simulation.addBalls(new Float32Array(8e6)), /limit of 3000000/],
    [() => simulation.addFill({ box: { min: [0, 0], max: [5000, 5000] } }), /limit of 3000000/],
    [() => simulation.addBall([NaN, 0]), /`position` must be a finite/],
    [() => simulation.addBall([5, 5], { radus: 1 }), /did you mean `radius`/],
    [() => simulation.setMass(7, 1), /ball 7/],
    [() => simulation.setMass(0.5, 1), /ball/],
    [() => simulation.setVelocities([1, 1]), /each of the 2 balls/],
    [() => simulation.positions(new Float32Array(1)), /at least 4/],
    [() => simulation.step(-1), /frames/],
    [() => simulation.render(2 ** 32 + 5, 1), /limit/],
    [() => (simulation.friction = -1), /friction/],
    [() => Simulation.fromToml("x"), /TOML/],
    [() => Simulation.fromToml(5), /string/],
    [() => Simulation.builtIn("hoper"), /did you mean `hopper`/],
  ]) {
    assert.throws(
      call,
      (error) => !(error instanceof WebAssembly.RuntimeError) && words.test(error.message),
      `${call}`,
    );
    assert.deepEqual(simulation.toSnapshot(), before);
  }
  simulation.free();
  assert.throws(() => simulation.step(), /freed/);
});

test("arrays outlive a growth of the memory", () => {
  const simulation = new Simulation();
  simulation.addBalls(
    [
      [1, 2],
      [3, 4],
    ],
    { color: [1, 2, 3] },
  );
  const out = new Float32Array(6);
  const copies = [simulation.positions(), simulation.positions(out)];
  new Simulation().addFill({ box: { min: [0, 0], max: [800, 800] } });
  for (const copy of copies) assert.deepEqual([...copy], [1, 2, 3, 4]);
  assert.equal(copies[1].buffer, out.buffer);
  assert.deepEqual([...simulation.colors()], [1, 2, 3, 1, 2, 3]);
});

test("events, contacts and rays", () => {
  const simulation = new Simulation();
  simulation.container = { box: { min: [0, 0], max: [20, 20] } };
  simulation.impactThreshold = 1;
  simulation.addObstacle({
    polyline: [
      [0, 3],
      [20, 3],
    ],
    sensor: true,
  });
  const pin = simulation.addBall([5, 9], { pinned: true });
  const ball = simulation.addBall(new Float32Array([5, 7]), { mass: 2 });
  simulation.addLink(pin, ball, { tearForce: 1 });
  const kinds = [];
  for (let frame = 0; frame < 120; frame++) {
    simulation.step();
    kinds.push(...simulation.events().map((event) => event.kind));
  }
  assert.deepEqual(kinds, ["tear", "enter", "leave", "impact"]);
  assert.ok(Math.abs(simulation.contactsOf(ball)[0].force - 2 * 9.81) < 1e-3);
  const hit = simulation.castRay([5, 15], [5, -1], { ignore: [{ kind: "ball", id: pin }] });
  assert.deepEqual(hit.target, { kind: "ball", id: ball });
});

test("what is set can be read", () => {
  const simulation = new Simulation();
  const settings = {
    gravity: [1, 2],
    frameRate: 30,
    substeps: 3,
    spins: true,
    rollingFriction: 0.5,
    broadphase: "naive",
  };
  Object.assign(simulation, settings);
  for (const [key, value] of Object.entries(settings)) assert.deepEqual(simulation[key], value);
  const ball = simulation.addBall([0, 0]);
  for (const [key, value] of Object.entries({ position: [1, 2], radius: 2, color: "#ff8800", tag: 7, spin: 2 })) {
    simulation[`set${key[0].toUpperCase()}${key.slice(1)}`](ball, value);
    assert.deepEqual(simulation.ball(ball)[key], value);
  }
  assert.deepEqual(
    [
      ...simulation
        .render(40, 30)
        .slice(4 * (15 * 40 + 15))
        .slice(0, 4),
    ],
    [255, 136, 0, 255],
  );
});

test("links, contacts and events come as flat arrays", () => {
  const simulation = new Simulation();
  simulation.container = { box: { min: [0, 0], max: [20, 20] } };
  simulation.impactThreshold = 1;
  const pin = simulation.addBall([5, 9], { pinned: true });
  const link = simulation.addLink(pin, simulation.addBall([5, 7], { mass: 2 }));
  const [below, above] = simulation.addBalls([9, 0.5, 9, 3], { mass: 3 });
  while (!simulation.events().some((event) => event.target.kind === "ball")) simulation.step();
  const impacts = simulation.eventArrays("impact");
  assert.deepEqual(
    [...impacts.impulses],
    simulation.events().map((event) => event.impulse),
  );
  assert.deepEqual([...impacts.balls.slice(0, 2)].sort(), [below, above]);
  assert.equal(impacts.obstacles[0], -1);
  simulation.step(200);
  const [pairs, forces] = simulation.contactPairs();
  assert.deepEqual(
    [[...simulation.linkIds()], [...simulation.linkEnds()], [...pairs]],
    [[link], [0, 1], [below, above]],
  );
  assert.ok(Math.abs(simulation.tensions()[0] - 2 * 9.81) < 0.1 && Math.abs(forces[0] / (3 * 9.81) - 1) < 0.02);
  assert.equal(simulation.substepsCapped, false);
});

test("colours may be shares", () => {
  const simulation = new Simulation();
  simulation.addBalls([0, 0], { color: [1, 0.5, 0] });
  assert.deepEqual([...simulation.colors()], [255, 128, 0]);
  simulation.setColors(Uint8Array.of(1, 1, 0));
  assert.deepEqual([...simulation.colors()], [1, 1, 0]);
});

test("it is disposable", () => {
  const simulation = new Simulation();
  simulation[Symbol.dispose]();
  assert.throws(() => simulation.frame, /freed/);
});

test("the package stays under 1 MB gzipped", () => {
  const files = fs.readdirSync("pkg").filter((name) => /\.(js|wasm)$/.test(name));
  const size = files.reduce((sum, name) => sum + gzipSync(fs.readFileSync(`pkg/${name}`), { level: 9 }).length, 0);
  assert.ok(size < 1_000_000, `${size}`);
});
