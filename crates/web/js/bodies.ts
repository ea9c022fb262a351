// Rigid bodies and joints.

import { Edits } from "./edits.js";
import type * as T from "./types.js";

export class Bodies extends Edits {
  /** A ball that stands for it. */
  #ballOf(end: T.End): number | string {
    if (typeof end !== "object" || end === null) return end;
    return "balls" in end ? end.balls[0] : this.bodyBalls(end.id)[0];
  }

  /** One body. */
  body(body: number): T.Body {
    return this.call("body", { body });
  }

  /** The id of each body. They ascend, and none is ever used again. */
  bodyIds(): Float64Array {
    return Float64Array.from(this.call<number[]>("bodyIds"));
  }

  /** The body that a ball is fixed to, such as a corner of a polygon. */
  bodyOf(ball: number): number | null {
    return this.call("bodyOf", { ball });
  }

  /** The body that covers a point. */
  bodyAt(point: T.Point): number | null {
    return this.call("bodyAt", { point });
  }

  /** The id of the body of the polygon with this name. */
  bodyNamed(name: string): number {
    return this.call("bodyNamed", { name });
  }

  /** The balls that are fixed to a body. */
  bodyBalls(body: number): number[] {
    return this.call("bodyBalls", { body });
  }

  /** The corners of a body where it is now. */
  bodyOutline(body: number): T.Pair[] {
    return this.call("bodyOutline", { body });
  }

  /** All that touches a body, asleep or not. The normals point at the body. */
  contactsOfBody(body: number): T.Contact[] {
    return this.call("contactsOfBody", { body });
  }

  /** Changes a body's momentum at once, by a blow at a point of the world, or else at its centre. */
  applyBodyImpulse(body: number, impulse: T.Point, at?: T.Point): void {
    this.call("applyBodyImpulse", { body, impulse, at });
  }

  /** Puts a body's centre somewhere else at once, turned from how it was built. */
  setBodyPose(body: number, position: T.Point, angle = 0): void {
    this.call("setBodyPose", { body, position, angle });
  }

  /** Sets the velocity of a body's centre, and its spin if that is given. */
  setBodyVelocity(body: number, velocity: T.Point, spin?: number): void {
    this.call("setBodyVelocity", { body, velocity, spin });
  }

  /** Gives a body a number of your own. */
  setBodyTag(body: number, tag: number): void {
    this.call("setBodyTag", { body, tag });
  }

  /** Removes a body, with its balls, their links and its joints. */
  removeBody(body: number): void {
    this.call("removeBody", { body });
  }

  /** Makes a ball part of a body, or makes a body of two balls. Returns the body. */
  fixBall(ball: number, to: T.End): number {
    return this.call("fixBall", { ball, to: this.#ballOf(to) });
  }

  /** Joins two things at a point, or one to the world if `second` is null. Returns the joint's id. */
  addJoint(kind: T.JointKind, first: T.End, second: T.End | null, options: T.JointOptions): number {
    const ends = (second === null ? [first] : [first, second]).map((end) => this.#ballOf(end));
    return this.add("joint", { ...options, kind, ends }).joint;
  }

  /** One joint. */
  joint(joint: number): T.Joint {
    return this.call("joint", { joint });
  }

  /** Every joint. */
  joints(): T.Joint[] {
    return this.call("joints");
  }

  /** The id of the joint with this name. */
  jointNamed(name: string): number {
    return this.call("jointNamed", { name });
  }

  /** Drives a joint towards a speed, with at most this torque or force. A force of zero is off. */
  setJointMotor(joint: number, speed: number, force: number): void {
    this.call("setJointMotor", { joint, speed, force });
  }

  /** Removes a joint. */
  removeJoint(joint: number): void {
    this.call("removeJoint", { joint });
  }
}
