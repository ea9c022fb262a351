// @ts-check
// Times Jostle and LiquidFun on a dam break of 20,000 drops, and measures how far each compresses a deep column.
// It needs `npm install --no-save liquidfun-wasm`.

import { readFileSync } from "node:fs";

import loadLiquidFun from "liquidfun-wasm";

import init, { Simulation } from "../pkg/index.js";

const GRAVITY = -20;
const TIMED_FRAMES = 90;
/** Of a square lattice of drops of radius 0.5 that are at rest. */
const SPACING = Math.sqrt(0.25 * Math.PI);

/** @typedef {{ columns: number, rows: number, width: number, height: number }} Tank A block in the corner of a box. */
/** @typedef {{ step: () => void, positions: () => Float32Array }} Water */

/** @type {Tank} */
const DAM = { columns: 250, rows: 80, width: 660, height: 130 };
/** @type {Tank} */
const COLUMN = { columns: 24, rows: 80, width: 24 * SPACING, height: 160 };

/** @type {(tank: Tank) => number[][]} */
const drops = ({ columns, rows }) =>
  Array.from({ length: columns * rows }, (_, at) =>
    [at % columns, Math.floor(at / columns)].map((step) => (step + 0.5) * SPACING),
  );

/** @type {(tank: Tank) => Water} */
function withJostle(tank) {
  const world = new Simulation();
  world.gravity = [0, GRAVITY];
  world.container = { box: { min: [0, 0], max: [tank.width, tank.height] } };
  world.addGroup("water", { liquid: {} });
  world.addBalls(drops(tank), { group: "water" });
  return { step: () => world.step(), positions: () => world.positions() };
}

/** @type {(tank: Tank, iterations?: number) => Water} */
function withLiquidFun(tank, iterations) {
  const world = new box2d.b2World(new box2d.b2Vec2(0, GRAVITY));
  const ground = world.CreateBody(new box2d.b2BodyDef());
  const { width, height } = tank;
  for (const [x, y] of [
    [0.5, -0.5],
    [-0.5, 0.5],
    [1.5, 0.5],
  ]) {
    const wall = new box2d.b2PolygonShape();
    const middle = new box2d.b2Vec2(x * width, y * height);
    wall.SetAsBox((y < 0 ? 1.5 : 0.5) * width, 0.5 * height, middle, 0);
    ground.CreateFixture(wall, 0);
  }
  const settings = new box2d.b2ParticleSystemDef();
  // Its particles are laid out three quarters of a diameter apart.
  settings.radius = SPACING / 1.5;
  const system = world.CreateParticleSystem(settings);
  const drop = new box2d.b2ParticleDef();
  for (const [x, y] of drops(tank)) {
    drop.position.Set(x, y);
    system.CreateParticle(drop);
  }
  const count = iterations ?? world.CalculateReasonableParticleIterations(1 / 60);
  return {
    step: () => world.Step(1 / 60, 1, 1, count),
    positions: () =>
      new Float32Array(
        box2d.HEAPF32.buffer,
        box2d.getPointer(system.GetPositionBuffer()),
        2 * system.GetParticleCount(),
      ),
  };
}

/** The column rings, so its height is taken over three seconds. @type {(water: Water) => number} */
function compression(water) {
  let total = 0;
  for (let frame = 0; frame < 360; frame++) {
    water.step();
    if (frame >= 180) total += water.positions().reduce((sum, value, at) => sum + (at % 2) * value, 0);
  }
  const meanHeight = total / (180 * COLUMN.columns * COLUMN.rows);
  return 1 - meanHeight / (0.5 * COLUMN.rows * SPACING);
}

const wasmBinary = readFileSync(new URL(import.meta.resolve("liquidfun-wasm/dist/umd/Box2D.simd.wasm")));
const [box2d] = await Promise.all([loadLiquidFun({ wasmBinary }), init()]);
/** @type {Record<string, (tank: Tank) => Water>} */
const solvers = {
  Jostle: withJostle,
  "LiquidFun, its own choice of iterations": withLiquidFun,
  "LiquidFun, 8 iterations": (tank) => withLiquidFun(tank, 8),
  "LiquidFun, 16 iterations": (tank) => withLiquidFun(tank, 16),
};
for (const [name, fill] of Object.entries(solvers)) {
  const water = fill(DAM);
  const start = performance.now();
  for (let frame = 0; frame < TIMED_FRAMES; frame++) water.step();
  const milliseconds = (performance.now() - start) / TIMED_FRAMES;
  const percent = 100 * compression(fill(COLUMN));
  console.log(`${name}: ${milliseconds.toFixed(1)} ms a frame; compressed by ${percent.toFixed(1)}%`);
}
