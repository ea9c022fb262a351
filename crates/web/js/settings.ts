// What applies to the whole world, and what it counts.

import { Bridge } from "./bridge.js";
import type { Pair, Point, Region, ViewOptions } from "./types.js";

export class Settings extends Bridge {
  #get<T>(key: string): T {
    return this.call<Record<string, T>>("status")[key];
  }

  #set(key: string, value: unknown): void {
    if (value === undefined || value === null) throw new TypeError(`\`${key}\` cannot be ${value}`);
    this.add("world", { [key]: value });
  }

  /** The acceleration of every free ball. */
  get gravity(): Pair {
    return this.#get("gravity");
  }
  set gravity(value: Point) {
    this.#set("gravity", value);
  }

  /** Frames per simulated second. */
  get frameRate(): number {
    return this.#get("frameRate");
  }
  set frameRate(value: number) {
    this.#set("frameRate", value);
  }

  /** "auto", or a number that is used exactly. */
  get substeps(): number | "auto" {
    return this.#get("substeps");
  }
  set substeps(value: number | "auto") {
    this.#set("substeps", value);
  }

  /** Speed decays as exp(−drag × time). */
  get drag(): number {
    return this.#get("drag");
  }
  set drag(value: number) {
    this.#set("drag", value);
  }

  /** The Coulomb coefficient of whatever has none of its own. */
  get friction(): number {
    return this.#get("friction");
  }
  set friction(value: number) {
    this.#set("friction", value);
  }

  /** The ratio of the speeds after and before a bounce. */
  get restitution(): number {
    return this.#get("restitution");
  }
  set restitution(value: number) {
    this.#set("restitution", value);
  }

  /** Whether balls turn, unless their group says otherwise. */
  get spins(): boolean {
    return this.#get("spins");
  }
  set spins(value: boolean) {
    this.#set("spins", value);
  }

  /** The most torque that resists rolling, as a share of radius × load. */
  get rollingFriction(): number {
    return this.#get("rollingFriction");
  }
  set rollingFriction(value: number) {
    this.#set("rollingFriction", value);
  }

  /** Whether what is at rest may stop costing time. */
  get sleep(): boolean {
    return this.#get("sleep");
  }
  set sleep(value: boolean) {
    this.#set("sleep", value);
  }

  /** The seconds in which a ball that has no room grows by its radius. */
  get growthTime(): number {
    return this.#get("growthTime");
  }
  set growthTime(value: number) {
    this.#set("growthTime", value);
  }

  /** The wall around the world, if it has one. */
  get container(): Region | null {
    return this.#get("container");
  }
  set container(region: Region | null) {
    if (region === null) this.call("removeContainer");
    else this.add("container", region);
  }

  /** Impacts at this closing speed or more are reported as events. With null, at first, none is. */
  get impactThreshold(): number | null {
    return this.#get("impactThreshold");
  }
  set impactThreshold(speed: number | null) {
    this.call("setImpactThreshold", { speed });
  }

  /** How contacts are found. */
  get broadphase(): "grid" | "naive" {
    return this.#get("broadphase");
  }
  set broadphase(broadphase: "grid" | "naive") {
    this.call("setBroadphase", { broadphase });
  }

  /** Frames stepped so far. */
  get frame(): number {
    return this.#get("frame");
  }

  /** Simulated seconds so far. */
  get time(): number {
    return this.#get("time");
  }

  /** How many balls there are. */
  get ballCount(): number {
    return this.#get("ballCount");
  }

  /** How many links there are. */
  get linkCount(): number {
    return this.#get("linkCount");
  }

  /** How many rigid bodies there are. */
  get bodyCount(): number {
    return this.#get("bodyCount");
  }

  /** How many joints there are. */
  get jointCount(): number {
    return this.#get("jointCount");
  }

  /** How many substeps the last frame took. */
  get substepsUsed(): number {
    return this.#get("substepsUsed");
  }

  /** What was odd about the scene that it was loaded from. */
  get warnings(): string[] {
    return this.#get("warnings");
  }

  /** Sets how it is drawn. */
  setView(options: ViewOptions): void {
    this.add("view", options);
  }
}
