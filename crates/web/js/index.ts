// Very many 2D balls, ropes, cloth and liquids by Verlet integration.

import { bytes, colorRows, floats, text, whole } from "./bridge.js";
import { Builders } from "./builders.js";
import { checkLoaded, init } from "./loading.js";
import { Native, scene_names, scene_text } from "./native.js";
import type { BallsOptions, Pair, Point, RayHit, RayOptions } from "./types.js";

export type * from "./types.js";
export { init, init as default };

/** The names of the built-in scenes. */
export function sceneNames(): string[] {
  checkLoaded();
  return scene_names();
}

/** The TOML of a built-in scene, to start from. */
export function sceneText(name: string): string {
  checkLoaded();
  return scene_text(text("name", name));
}

/**
 * Balls, links, obstacles and forces, with the emitters, drains and events that drive them.
 * A call that throws has changed nothing. Arrays are flat copies, in order of id.
 */
export class Simulation extends Builders {
  /** An empty, open world with gravity [0, −9.81] at 60 frames a second. y points up. */
  constructor() {
    super();
    checkLoaded();
    this.native = new Native();
  }

  static #holding(load: () => Native): Simulation {
    const simulation = new Simulation();
    simulation.native = load();
    return simulation;
  }

  /** Loads a built-in scene. */
  static builtIn(name: string): Simulation {
    return Simulation.#holding(() => Native.built_in(text("name", name)));
  }

  /** Loads a scene from its text. */
  static fromToml(toml: string): Simulation {
    return Simulation.#holding(() => Native.from_toml(text("toml", toml)));
  }

  /** Resumes the bytes of a .jostle file. */
  static fromSnapshot(data: ArrayBuffer | ArrayBufferView): Simulation {
    return Simulation.#holding(() => Native.from_snapshot(bytes("data", data)));
  }

  /** The bytes of a .jostle file. */
  toSnapshot(): Uint8Array {
    return this.native.to_snapshot();
  }

  /** Advances by some frames. */
  step(frames = 1): void {
    for (let left = whole("frames", frames); left > 0; left--) this.native.step();
  }

  /** Adds a ball for each x and y, and returns their ids. */
  addBalls(positions: ArrayLike<number> | Point[], options: BallsOptions = {}): Float64Array {
    const { radius, mass, velocity, color, ...shared } = options;
    const flat = floats("positions", positions, 2, Infinity);
    const count = Math.ceil(flat.length / 2);
    this.native.check_room(count);
    const column = (key: string, values: number | ArrayLike<number> | undefined, width: number): Float32Array => {
      const found = floats(key, values ?? [], width, width * Math.max(count, 1));
      if (values !== undefined && count > 0 && found.length === 0) throw new RangeError(`\`${key}\` is empty`);
      return found;
    };
    const isOneColor = typeof color === "string";
    const colors = colorRows("color", isOneColor ? [] : (color ?? []), 3 * Math.max(count, 1));
    if (!isOneColor && color && count > 0 && colors.length === 0) throw new RangeError("`color` is empty");
    return this.native.add_balls(
      { ...shared, position: [0, 0], color: isOneColor ? color : undefined },
      flat,
      column("velocity", velocity, 2),
      column("radius", radius, 1),
      column("mass", mass, 1),
      Uint8Array.from(colors),
    );
  }

  /** What was odd about the scene that it was loaded from. */
  get warnings(): string[] {
    return this.call("warnings");
  }

  /** The first ball, body, wall or solid link on the way from one point to another. */
  castRay(from: Point, to: Point, options: RayOptions = {}): RayHit | null {
    return this.call("cast_ray", from, to, options?.ignore ?? [], options?.ignoreGroups ?? []);
  }

  /** The corners of a body where it is now. */
  bodyOutline(body: number): Pair[] {
    return this.call("body_outline", body);
  }

  #read(array: string, out?: Float32Array): Float32Array {
    const length = this.native.length_of(array);
    if (out !== undefined && !(out instanceof Float32Array && out.length >= length)) {
      throw new RangeError(`\`out\` must be a Float32Array of at least ${length} numbers`);
    }
    const filled = out?.subarray(0, length) ?? new Float32Array(length);
    this.native.read(array, filled);
    return filled;
  }

  /** x and y of each centre. Given `out`, it fills the start of that and returns that part, as the other readers do. */
  positions(out?: Float32Array): Float32Array {
    return this.#read("positions", out);
  }

  /** x and y of each velocity. */
  velocities(out?: Float32Array): Float32Array {
    return this.#read("velocities", out);
  }

  /** x, y and the angle of each body. */
  poses(out?: Float32Array): Float32Array {
    return this.#read("poses", out);
  }

  /** The radii. */
  radii(out?: Float32Array): Float32Array {
    return this.#read("radii", out);
  }

  /** The masses. */
  masses(out?: Float32Array): Float32Array {
    return this.#read("masses", out);
  }

  /** How far each ball has turned, in radians anticlockwise. */
  angles(out?: Float32Array): Float32Array {
    return this.#read("angles", out);
  }

  /** How fast each ball turns, in radians a second. */
  spinRates(out?: Float32Array): Float32Array {
    return this.#read("spins", out);
  }

  /** An estimate of how hard each ball is squeezed. */
  pressures(out?: Float32Array): Float32Array {
    return this.#read("pressures", out);
  }

  /** Red, green and blue of each ball. */
  colors(): Uint8Array {
    return Uint8Array.from(this.#read("colors"));
  }

  #write(array: string, values: ArrayLike<number>): void {
    this.native.write(array, floats(array, values, 2, this.native.length_of(array)));
  }

  /** Puts every ball somewhere else at once, as if it were born there. */
  setPositions(positions: ArrayLike<number>): void {
    this.#write("positions", positions);
  }

  /** Sets every free ball's velocity. */
  setVelocities(velocities: ArrayLike<number>): void {
    this.#write("velocities", velocities);
  }

  /** Sets every ball's red, green and blue, from 0 to 255. If none is over 1, and they are not bytes, 1 is full. */
  setColors(colors: ArrayLike<number>): void {
    this.native.write("colors", colorRows("colors", colors, this.native.length_of("colors")));
  }

  /** Pushes every ball throughout the next frame. */
  applyForces(forces: ArrayLike<number>): void {
    this.#write("forces", forces);
  }

  /** The frame as red, green, blue and opacity, ready for `new ImageData(pixels, width)`. */
  render(width: number, height: number): Uint8ClampedArray<ArrayBuffer> {
    const side = (key: string, pixels: number): number => Math.min(whole(key, pixels), 2 ** 31);
    const pixels = this.native.draw(side("width", width), side("height", height));
    return new Uint8ClampedArray(pixels.buffer as ArrayBuffer);
  }
}
