// Adding things, and changing them.

import { Settings } from "./settings.js";
import type * as T from "./types.js";

export class Edits extends Settings {
  /** Adds a ball, and returns its id. */
  addBall(position: T.Point, options: T.BallOptions = {}): number {
    return this.build("ball", { ...options, position }).balls[0];
  }

  /** Joins two balls, with a string unless `kind` says otherwise. Returns its id. */
  addLink(a: number, b: number, options: T.LinkOptions = {}): number {
    return this.build("link", { kind: "string", ...options, ends: [a, b] }).links[0];
  }

  /** Packs a box or a circle with balls. */
  addFill(options: T.FillOptions): T.Assembly {
    return this.build("fill", options);
  }

  /** Adds a chain of balls and links. */
  addRope(options: T.RopeOptions): T.Assembly {
    return this.build("rope", options);
  }

  /** Adds a square mesh. */
  addCloth(options: T.ClothOptions): T.Assembly {
    return this.build("cloth", options);
  }

  /** Adds a spider's web. */
  addWeb(options: T.WebOptions): T.Assembly {
    return this.build("web", options);
  }

  /** Adds a soft body. */
  addBlob(options: T.BlobOptions): T.Assembly {
    return this.build("blob", options);
  }

  /** Adds a rigid body. `bodyOf` any of its balls is its id. */
  addPolygon(options: T.PolygonOptions): T.Assembly {
    return this.build("polygon", options);
  }

  /** Adds a wall that moves as it is told, and returns its id. */
  addObstacle(options: T.ObstacleOptions): number {
    return this.add("obstacle", options).obstacle;
  }

  /** Adds a field, and returns its id. */
  addForce(options: T.ForceOptions): number {
    return this.add("force", options).force;
  }

  /** Adds a source of balls, and returns its id. */
  addEmitter(options: T.EmitterOptions): number {
    return this.add("emitter", options).emitter;
  }

  /** Adds a region that removes and counts balls, and returns its id. */
  addDrain(options: T.DrainOptions): number {
    return this.add("drain", options).drain;
  }

  /** Adds a material, a filter for contacts, or a liquid. */
  addGroup(name: string, options: T.GroupOptions = {}): void {
    this.add("group", { ...options, name });
  }

  /** Makes a change at a simulated time. */
  schedule(time: number, options: T.EventOptions): void {
    this.add("event", { ...options, time });
  }

  /** Removes the links that cross a segment, and returns their ids. */
  cutLinks(from: T.Point, to: T.Point): number[] {
    return this.call("cutLinks", { from, to });
  }

  /** Sets whether the members of two groups touch. */
  setGroupsCollide(a: string, b: string, collide: boolean): void {
    this.call("setGroupsCollide", { a, b, collide });
  }

  /** Sets whether touches between the members of two groups are events, as they begin and end. */
  setTouchEvents(a: string, b: string, on = true): void {
    this.call("setTouchEvents", { a, b, on });
  }

  /** Sets how fast the surface of an obstacle runs, as a belt. */
  setSurfaceSpeed(obstacle: number, speed: number): void {
    this.call("setSurfaceSpeed", { obstacle, speed });
  }

  /** Takes all that is within a radius of a path out of a polygon obstacle, which keeps its id. */
  carve(obstacle: number, path: T.Point[], radius = 0.5): void {
    this.call("carve", { obstacle, path, radius });
  }

  /** Replaces a field. */
  setForce(force: number, options: T.ForceOptions): void {
    this.call("setForce", { force, keys: options });
  }

  /** Removes a ball and its links. */
  removeBall(ball: number): void {
    this.call("removeBall", { ball });
  }

  /** Puts a ball somewhere else at once, and leaves its velocity alone. */
  setPosition(ball: number, position: T.Point): void {
    this.call("setPosition", { ball, position });
  }

  /** Sets a free ball's velocity. */
  setVelocity(ball: number, velocity: T.Point): void {
    this.call("setVelocity", { ball, velocity });
  }

  /** Sets a ball's radius. If it has no room for that it grows into place. */
  setRadius(ball: number, radius: number): void {
    this.call("setRadius", { ball, radius });
  }

  /** Sets a ball's mass. */
  setMass(ball: number, mass: number): void {
    this.call("setMass", { ball, mass });
  }

  /** Sets a ball's colour, as "#rrggbb". */
  setColor(ball: number, color: string): void {
    this.call("setColor", { ball, color });
  }

  /** Moves a ball to another group. */
  setGroup(ball: number, group: string): void {
    this.call("setGroup", { ball, group });
  }

  /** Sets whether a ball touches other balls and solid links. */
  setCollides(ball: number, collides: boolean): void {
    this.call("setCollides", { ball, collides });
  }

  /** Gives a ball a number of your own. */
  setTag(ball: number, tag: number): void {
    this.call("setTag", { ball, tag });
  }

  /** Sets how far a ball has turned. */
  setAngle(ball: number, angle: number): void {
    this.call("setAngle", { ball, angle });
  }

  /** Sets how fast a ball turns, in radians a second anticlockwise. */
  setSpin(ball: number, spin: number): void {
    this.call("setSpin", { ball, spin });
  }

  /** Drives a ball towards a spin, with at most this torque. A torque of zero is off. */
  setMotor(ball: number, spin: number, torque: number): void {
    this.call("setMotor", { ball, spin, torque });
  }

  /** Pushes a ball throughout the next frame. */
  applyForce(ball: number, force: T.Point): void {
    this.call("applyForce", { ball, force });
  }

  /** Changes a ball's momentum at once. */
  applyImpulse(ball: number, impulse: T.Point): void {
    this.call("applyImpulse", { ball, impulse });
  }

  /** Turns a ball throughout the next frame. */
  applyTorque(ball: number, torque: number): void {
    this.call("applyTorque", { ball, torque });
  }

  /** Stops a ball and holds it where it is. */
  pin(ball: number): void {
    this.call("pin", { ball });
  }

  /** Releases a ball, at rest. */
  unpin(ball: number): void {
    this.call("unpin", { ball });
  }

  /** Glides a pinned ball to a point during the next frame. */
  movePin(ball: number, target: T.Point): void {
    this.call("movePin", { ball, target });
  }

  /** Releases a ball with the velocity at which it was carried in the last frame. */
  throwPin(ball: number): void {
    this.call("throwPin", { ball });
  }

  /** Removes a link. */
  removeLink(link: number): void {
    this.call("removeLink", { link });
  }

  /** Changes a link's length at rest. */
  setLinkLength(link: number, length: number): void {
    this.call("setLinkLength", { link, length });
  }

  /** Makes a ring of balls keep the area that it encloses now. */
  keepArea(ring: ArrayLike<number>): void {
    this.call("keepArea", { ring });
  }

  /** Removes an obstacle. */
  removeObstacle(obstacle: number): void {
    this.call("removeObstacle", { obstacle });
  }

  /** Moves an obstacle steadily, so that it pushes balls ahead of it. */
  setObstacleMotion(obstacle: number, velocity: T.Point = [0, 0], spin = 0): void {
    this.call("setObstacleMotion", { obstacle, velocity, spin });
  }

  /** Puts an obstacle's pivot somewhere else at once. */
  setObstaclePose(obstacle: number, position: T.Point, angle = 0): void {
    this.call("setObstaclePose", { obstacle, position, angle });
  }

  /** Removes a field. */
  removeForce(force: number): void {
    this.call("removeForce", { force });
  }

  /** Switches an emitter. */
  setEmitterOn(emitter: number, on: boolean): void {
    this.call("setEmitterOn", { emitter, on });
  }

  /** Puts an emitter somewhere else. */
  moveEmitter(emitter: number, position: T.Point, direction: T.Point = [0, -1]): void {
    this.call("moveEmitter", { emitter, position, direction });
  }
}
