// @ts-check
// Times the calls of a game's loop.

import init, { Simulation } from "../pkg/index.js";

await init();
const world = new Simulation();
const ball = world.addBall([0, 0]);
const COUNT = 20_000;

/** @type {Record<string, () => unknown>} */
const calls = {
  push: () => world.applyForce(ball, [1.5, 2]),
  "set a velocity": () => world.setVelocity(ball, [1.5, 0]),
  "read a ball": () => world.ball(ball),
  "read a setting": () => world.frame,
  "add and remove": () => world.removeBall(world.addBall([5, 5], { radius: 0.5 })),
};

for (const [name, call] of Object.entries(calls)) {
  const times = Array.from({ length: 7 }, () => {
    const start = performance.now();
    for (let done = 0; done < COUNT; done++) call();
    return performance.now() - start;
  });
  console.log(`${name}: ${((1e3 * Math.min(...times)) / COUNT).toFixed(2)} µs`);
}
