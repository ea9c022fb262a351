// Adding things. The options are the keys of the scene table with the same name.

import { Calls } from "./calls.js";
import type * as T from "./types.js";

const range = ([start, end]: T.Pair): number[] => Array.from({ length: end - start }, (_, at) => start + at);

/** A table's keys, from its options and from the arguments before them. */
function keysOf(kind: string, options: object, others: object = {}): object {
  if (typeof options === "object" && !Array.isArray(options) && !ArrayBuffer.isView(options)) {
    return { ...options, ...others };
  }
  const example = kind === "polygon" ? ", as in addPolygon({ corners })" : "";
  throw new TypeError(`the options of a ${kind} must be one object with named keys${example}`);
}

export class Builders extends Calls {
  #add(kind: string, options: object, others?: object): number {
    return this.call("add", kind, keysOf(kind, options, others));
  }

  #build(kind: string, options: object): T.Assembly {
    const [balls, links] = this.call<T.Pair[]>("build", kind, keysOf(kind, options)).map(range);
    return { balls, links };
  }

  /** A ball that stands for it. */
  #ballOf(end: T.End): number | string {
    if (typeof end !== "object" || end === null) return end;
    return "balls" in end ? end.balls[0] : this.bodyBalls(end.id)[0];
  }

  /** Adds a ball, and returns its id. */
  addBall(position: T.Point, options: T.BallOptions = {}): number {
    return this.#add("ball", options, { position });
  }

  /** Joins two balls, with a string unless `kind` says otherwise. Returns its id. */
  addLink(a: number, b: number, options: T.LinkOptions = {}): number {
    return this.#add("link", options, { kind: options?.kind ?? "string", ends: [a, b] });
  }

  /** Packs a box or a circle with balls. */
  addFill(options: T.FillOptions): T.Assembly {
    return this.#build("fill", options);
  }

  /** Adds a chain of balls and links. */
  addRope(options: T.RopeOptions): T.Assembly {
    return this.#build("rope", options);
  }

  /** Adds a square mesh. */
  addCloth(options: T.ClothOptions): T.Assembly {
    return this.#build("cloth", options);
  }

  /** Adds a spider's web. */
  addWeb(options: T.WebOptions): T.Assembly {
    return this.#build("web", options);
  }

  /** Adds a soft body. */
  addBlob(options: T.BlobOptions): T.Assembly {
    return this.#build("blob", options);
  }

  /** Adds a rigid body. `bodyOf` any of its balls is its id. */
  addPolygon(options: T.PolygonOptions): T.Assembly {
    return this.#build("polygon", options);
  }

  /** Joins two things at a point, or one to the world if `second` is null. Returns the joint's id. */
  addJoint(kind: T.JointKind, first: T.End, second: T.End | null, options: T.JointOptions): number {
    const ends = (second === null ? [first] : [first, second]).map((end) => this.#ballOf(end));
    return this.#add("joint", options, { kind, ends });
  }

  /** Makes a ball part of a body, or makes a body of two balls. Returns the body. */
  fixBall(ball: number, to: T.End): number {
    return this.call("fix_ball", ball, this.#ballOf(to));
  }

  /** Adds a wall that moves as it is told, and returns its id. */
  addObstacle(options: T.ObstacleOptions): number {
    return this.#add("obstacle", options);
  }

  /** Adds a field, and returns its id. */
  addForce(options: T.ForceOptions): number {
    return this.#add("force", options);
  }

  /** Replaces a field. */
  setForce(force: number, options: T.ForceOptions): void {
    this.call("set_force", force, keysOf("force", options));
  }

  /** Adds a source of balls, and returns its id. */
  addEmitter(options: T.EmitterOptions): number {
    return this.#add("emitter", options);
  }

  /** Adds a region that removes and counts balls, and returns its id. */
  addDrain(options: T.DrainOptions): number {
    return this.#add("drain", options);
  }

  /** Adds a material, a filter for contacts, or a liquid. */
  addGroup(name: string, options: T.GroupOptions = {}): void {
    this.#add("group", options, { name });
  }

  /** Makes a change at a simulated time. */
  schedule(time: number, options: T.EventOptions): void {
    this.#add("event", options, { time });
  }

  /** Sets how it is drawn. */
  setView(options: T.ViewOptions): void {
    this.#add("view", options);
  }
}
