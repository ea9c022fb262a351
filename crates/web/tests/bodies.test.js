import assert from "node:assert/strict";
import test from "node:test";

import init, { Simulation } from "../pkg/index.js";

await init();

const corners = [
  [0, 0],
  [4, 0],
  [4, 2],
  [0, 2],
];
const rounded = (numbers) => Array.from(numbers, (number) => Math.round(100 * number) / 100);

test("a body is read, pushed, moved and removed", () => {
  const world = new Simulation();
  world.gravity = [0, 0];
  const crate = world.bodyOf(world.addPolygon({ corners }).balls[0]);
  assert.equal(world.bodyAt([1, 1]), crate);
  world.applyBodyImpulse(crate, [0, 8], [4, 1]);
  assert.deepEqual(rounded([world.body(crate).velocity[1], world.body(crate).spin]), [1, 1.2]);
  world.setBodyPose(crate, [10, 20], 0.5);
  world.setBodyVelocity(crate, [6, 0], 0);
  world.step(10);
  assert.deepEqual(rounded(world.poses()), [11, 20, 0.5]);
  assert.throws(() => world.setBodyPose(crate, [NaN, 0]), /position/);
  world.removeBody(crate);
  assert.equal(world.ballCount + world.bodyIds().length, 0);
  assert.throws(() => world.body(crate), /body/);
});

test("a joint is driven, read and torn", () => {
  const world = new Simulation();
  world.gravity = [0, 0];
  const parts = world.addPolygon({ corners });
  assert.throws(() => world.addJoint("hinge", parts, null, { at: [2, 1], limits: [1, -1] }), /limits/);
  const axle = world.addJoint("hinge", parts, null, { at: [2, 1], tearForce: 50 });
  world.setJointMotor(axle, 2, 1e6);
  world.step(60);
  assert.deepEqual(rounded([world.joint(axle).angle]), [2]);
  world.gravity = [0, -10];
  world.step();
  assert.deepEqual(
    world.events().map((event) => event.joint),
    [axle],
  );
  assert.equal(world.jointCount, 0);
});

test("a belt carries a crate to a hole that has been carved", () => {
  const world = new Simulation();
  world.friction = 0.8;
  const ground = world.addObstacle({
    polygon: [
      [-9, 0],
      [30, 0],
      [30, -4],
      [-9, -4],
    ],
    surfaceSpeed: 5,
  });
  world.addPolygon({ corners, turns: false });
  world.carve(
    ground,
    [
      [12, 5],
      [12, -9],
    ],
    4,
  );
  assert.equal(world.obstacleOutlines(ground).length, 2);
  world.step(300);
  assert.ok(world.poses()[1] < -5);
});
