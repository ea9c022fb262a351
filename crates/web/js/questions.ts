// What can be asked of a simulation. Asking changes nothing, and each answer is a copy.

import { Bodies } from "./bodies.js";
import type * as T from "./types.js";

export class Questions extends Bodies {
  /** A fingerprint of the state: the one that `jostle run --json` prints. */
  stateHash(): string {
    return this.call("stateHash");
  }

  /** The energy of the free balls. */
  energy(): { kinetic: number; potential: number } {
    return this.call("energy");
  }

  /** How deep the balls are in each other, as a share of the smaller diameter. */
  overlap(): { contacts: number; mean: number; worst: number } {
    return this.call("overlap");
  }

  /** What happened in the last frame. Impacts need an `impactThreshold`, and touches `setTouchEvents`. */
  events(): T.Event[] {
    return this.call("events");
  }

  /** One ball. */
  ball(ball: number): T.Ball {
    return this.call("ball", { ball });
  }

  /** One link. */
  link(link: number): T.Link {
    return this.call("link", { link });
  }

  /** Every link. */
  links(): T.Link[] {
    return this.call("links");
  }

  /** One obstacle. */
  obstacle(obstacle: number): T.Obstacle {
    return this.call("obstacle", { obstacle });
  }

  /** Every obstacle. */
  obstacles(): T.Obstacle[] {
    return this.call("obstacles");
  }

  /** The points of each of an obstacle's outlines, where they are now. Carving may leave any number. */
  obstacleOutlines(obstacle: number): T.Pair[][] {
    return this.call("obstacleOutlines", { obstacle });
  }

  /** The balls around each blob and polygon. */
  rings(): number[][] {
    return this.call("rings");
  }

  /** A body's centre of mass, and the direction from its first ball to its second. */
  poseOf(balls: ArrayLike<number>): { position: T.Pair; angle: number } {
    return this.call("poseOf", { balls });
  }

  /** All that touches a ball, asleep or not. */
  contactsOf(ball: number): T.Contact[] {
    return this.call("contactsOf", { ball });
  }

  /** The ball whose surface is nearest to a point. */
  nearestBall(point: T.Point): number | null {
    return this.call("nearestBall", { point });
  }

  /** The balls that reach into a circle. */
  ballsInCircle(center: T.Point, radius: number): number[] {
    return this.call("ballsInCircle", { center, radius });
  }

  /** The balls that reach into a box. */
  ballsInBox(min: T.Point, max: T.Point): number[] {
    return this.call("ballsInBox", { min, max });
  }

  /** How many balls an emitter has made. */
  emitted(emitter: number): number {
    return this.call("emitted", { emitter });
  }

  /** How many balls a drain has removed. */
  drained(drain: number): number {
    return this.call("drained", { drain });
  }

  /** The first ball, body, wall or solid link on the way from one point to another. */
  castRay(from: T.Point, to: T.Point, options: T.RayOptions = {}): T.RayHit | null {
    return this.call("castRay", { ignore: [], ignoreGroups: [], ...options, from, to });
  }

  /** The id of the ball with this name. */
  ballNamed(name: string): number {
    return this.call("ballNamed", { name });
  }

  /** The balls of the polygon with this name. */
  polygonNamed(name: string): number[] {
    return this.call("polygonNamed", { name });
  }

  /** The id of the obstacle with this name. */
  obstacleNamed(name: string): number {
    return this.call("obstacleNamed", { name });
  }

  /** The id of the emitter with this name. */
  emitterNamed(name: string): number {
    return this.call("emitterNamed", { name });
  }

  /** The id of the drain with this name. */
  drainNamed(name: string): number {
    return this.call("drainNamed", { name });
  }
}
