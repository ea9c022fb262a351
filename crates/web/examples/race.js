// @ts-check
// Times Jostle, rapier.js and matter-js on a pile of 5,000 balls.
// It needs `npm install --no-save @dimforge/rapier2d-compat matter-js`.

import RAPIER from "@dimforge/rapier2d-compat";
import Matter from "matter-js";

import init, { Simulation } from "../pkg/index.js";

const FRAMES = 300;
const WIDTH = 110.2;
const HEIGHT = 90;
/** The middles of three boxes as large as the room, which wall it in. */
const WALLS = [
  [0.5 * WIDTH, -0.5 * HEIGHT],
  [-0.5 * WIDTH, 0.5 * HEIGHT],
  [1.5 * WIDTH, 0.5 * HEIGHT],
];

/** @typedef {(balls: number[][]) => ArrayLike<number>} Solver */

/** @type {Solver} */
function withJostle(balls) {
  const pile = new Simulation();
  pile.gravity = [0, -20];
  pile.container = { box: { min: [0, 0], max: [WIDTH, HEIGHT] } };
  pile.addBalls(balls);
  pile.step(FRAMES);
  return pile.positions();
}

/** @type {Solver} */
function withRapier(balls) {
  const world = new RAPIER.World({ x: 0, y: -20 });
  for (const [x, y] of WALLS) {
    world.createCollider(
      RAPIER.ColliderDesc.cuboid(0.5 * WIDTH, 0.5 * HEIGHT)
        .setTranslation(x, y)
        .setFriction(0),
    );
  }
  const bodies = balls.map(([x, y]) =>
    world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(x, y).lockRotations()),
  );
  for (const body of bodies) world.createCollider(RAPIER.ColliderDesc.ball(0.5).setFriction(0), body);
  for (let frame = 0; frame < FRAMES; frame++) world.step();
  return bodies.flatMap((body) => [body.translation().x, body.translation().y]);
}

/** @type {Solver} */
function withMatter(balls) {
  // It is tuned for pixels and milliseconds.
  const scale = 20;
  const engine = Matter.Engine.create({ gravity: { x: 0, y: -1, scale: (20 * scale) / 1e6 } });
  const smooth = { friction: 0, frictionStatic: 0, frictionAir: 0 };
  const walls = WALLS.map(([x, y]) =>
    Matter.Bodies.rectangle(scale * x, scale * y, scale * WIDTH, scale * HEIGHT, { isStatic: true }),
  );
  const bodies = balls.map(([x, y]) => Matter.Bodies.circle(scale * x, scale * y, 0.5 * scale, smooth));
  Matter.Composite.add(engine.world, [...walls, ...bodies]);
  for (let frame = 0; frame < FRAMES; frame++) Matter.Engine.update(engine, 1000 / 60);
  return bodies.flatMap((body) => [body.position.x / scale, body.position.y / scale]);
}

await Promise.all([init(), RAPIER.init()]);
const balls = Array.from({ length: 5000 }, (_, at) => [
  0.6 + 1.1 * (at % 100) + 0.04 * Math.sin(at * at),
  0.6 + 1.1 * Math.floor(at / 100),
]);
for (const [name, solver] of Object.entries({ Jostle: withJostle, "rapier.js": withRapier, "matter-js": withMatter })) {
  const start = performance.now();
  const end = solver(balls);
  const milliseconds = (performance.now() - start) / FRAMES;
  const judge = new Simulation();
  judge.addBalls(end);
  const { mean, worst } = judge.overlap();
  const overlap = `overlap ${(100 * mean).toFixed(2)}% on average, ${(100 * worst).toFixed(1)}% at worst`;
  console.log(`${name}: ${milliseconds.toFixed(2)} ms a frame; ${overlap}`);
}
