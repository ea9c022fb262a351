// What goes in and comes out. Options are the keys of a scene file's tables, in camel case.

export type Point = readonly [number, number] | ArrayLike<number>;
export type Pair = [number, number];
/** "#rrggbb" or "#rgb". */
export type Color = string;
export type Box = { min: Point; max: Point };
export type Circle = { center: Point; radius: number };
export type Region = { box: Box } | { circle: Circle };
export type LinkKind = "string" | "rod" | "spring";

type Named = { name?: string };
type Material = { friction?: number; restitution?: number };
type BallKeys = { radius?: number; mass?: number; color?: Color; collides?: boolean; group?: string };
type LinkKeys = { stiffness?: number; damping?: number; tearStrain?: number; tearForce?: number; solid?: boolean };
type Linked = BallKeys & LinkKeys & { kind?: LinkKind };
type Mix = {
  radius?: number | number[] | { min: number; max: number };
  density?: number;
  color?: Color | Color[];
  gradient?: Color[];
  group?: string;
  seed?: number;
};
type Stroke = { path: Point[]; radius: number };
type Well = Circle & { strength: number };

export type BallOptions = Named &
  BallKeys & {
    velocity?: Point;
    pinned?: boolean;
    angle?: number;
    spin?: number;
    motor?: { spin: number; torque: number };
    tag?: number;
    /** The name of a polygon, or the name or id of a ball. */
    fixedTo?: number | string;
  };
/** The first four are one value for all, or a flat array with one for each. The rest hold for all. */
export type BallsOptions = {
  radius?: number | ArrayLike<number>;
  mass?: number | ArrayLike<number>;
  velocity?: ArrayLike<number>;
  /** In an array: red, green and blue, as for `setColors`. */
  color?: Color | ArrayLike<number>;
} & Pick<BallOptions, "collides" | "group" | "pinned" | "angle" | "spin" | "tag">;
export type LinkOptions = LinkKeys & { kind?: LinkKind; length?: number };
export type FillOptions = (Region | { stroke: Stroke } | { points: Point[] }) &
  Mix & {
    holes?: Stroke[];
    count?: number;
    givesWay?: boolean;
    lattice?: "hexagonal" | "square";
    gap?: number;
    jitter?: number;
    velocity?: Point;
    scatter?: number;
  };
/** An end is a point, or the id of a ball to tie it to. */
export type RopeOptions = Linked & {
  from: Point | number;
  to: Point | number;
  pinFrom?: boolean;
  pinTo?: boolean;
  links?: number;
  length?: number;
};
export type ClothOptions = Linked & { box: Box; columns: number; rows: number; pinEvery?: number };
export type WebOptions = Linked & { circle: Circle; spokes?: number; turns?: number };
export type BlobOptions = BallKeys & LinkKeys & { circle: Circle; count?: number; velocity?: Point };
export type PolygonOptions = Named & {
  corners: Point[];
  density?: number;
  velocity?: Point;
  spin?: number;
  turns?: boolean;
  color?: Color;
  group?: string;
};
export type JointKind = "hinge" | "slider" | "wheel" | "weld";
/** What `addPolygon` or `body` returned, the id of a ball, or a name. A bare number is never a body's id. */
export type End = Assembly | Body | number | string;
export type JointOptions = Named & {
  at: Point;
  axis?: Point;
  offset?: number;
  limits?: Pair;
  motor?: { speed: number; force: number };
  spring?: { stiffness: number; damping?: number };
  tearForce?: number;
};
export type ObstacleOptions = ({ polyline: Point[] } | { polygon: Point[] } | { circle: Circle }) &
  Named &
  Material & {
    pivot?: Point;
    velocity?: Point;
    spin?: number;
    color?: Color;
    group?: string;
    sensor?: boolean;
    kick?: number;
    oneWay?: Point;
    surfaceSpeed?: number;
    holes?: Stroke[];
  };
export type GroupOptions = Material & {
  spins?: boolean;
  rollingFriction?: number;
  ignores?: string[];
  touchEvents?: string[];
  gravityScale?: number;
  drag?: number;
  liquid?: { viscosity?: number; surfaceTension?: number };
};
export type ForceOptions =
  | { shake: { acceleration: Point; frequency: number } }
  | { attract: Well }
  | { vortex: Well }
  | { wind: { velocity: Point; drag: number } };
export type EmitterOptions = Named &
  Mix & {
    position: Point;
    rate: number;
    direction?: Point;
    speed?: number;
    spread?: number;
    width?: number;
    total?: number;
    on?: boolean;
  };
export type DrainOptions = Region & Named;
/** Things are named by their ids, or by their names. */
export type EventOptions = {
  gravity?: Point;
  remove?: number | string;
  move?: { obstacle: number | string; velocity?: Point; spin?: number };
  start?: number | string;
  stop?: number | string;
  unpin?: number | string;
};
export type ViewOptions = {
  colorBy?: "own" | "speed" | "pressure" | "strain" | "spin";
  palette?: "viridis" | "plasma" | "inferno" | "magma" | "cividis";
  colorMax?: number;
  background?: Color;
  camera?: Box;
};
/** A target with no id stands for all of its kind. */
export type RayOptions = { ignore?: { kind: Target["kind"] | "body"; id?: number | null }[]; ignoreGroups?: string[] };

/** The ids of what a builder added. */
export type Assembly = { balls: number[]; links: number[] };
/** The container has no id. */
export type Target = { kind: "ball" | "obstacle" | "link"; id: number } | { kind: "container"; id: null };
export type Ball = {
  id: number;
  position: Pair;
  velocity: Pair;
  radius: number;
  /** Less than `radius` while it grows into place. */
  presentRadius: number;
  mass: number;
  angle: number;
  spin: number;
  pressure: number;
  color: Color;
  pinned: boolean;
  collides: boolean;
  group: string | null;
  tag: number;
};
export type Body = {
  id: number;
  /** Its centre of mass. */
  position: Pair;
  /** Zero as it was built. */
  angle: number;
  velocity: Pair;
  spin: number;
  mass: number;
  inertia: number;
  turns: boolean;
  group: string | null;
  tag: number;
};
export type JointEnd = { kind: "ball" | "body"; id: number } | { kind: "world"; id: null };
/** The angle and the travel are of its first end against its second, and the forces are on the first. */
export type Joint = {
  id: number;
  kind: JointKind;
  ends: [JointEnd, JointEnd];
  points: [Pair, Pair];
  angle: number;
  travel: number;
  force: Pair;
  torque: number;
};
export type Link = {
  id: number;
  ends: Pair;
  kind: LinkKind;
  length: number;
  strain: number;
  tension: number;
  solid: boolean;
};
export type Obstacle = {
  id: number;
  kind: "polyline" | "polygon" | "circle";
  /** Where it is now. A circle has one, its centre. */
  points: Pair[];
  radius: number;
  position: Pair;
  angle: number;
  velocity: Pair;
  spin: number;
  force: Pair;
  torque: number;
  color: Color;
  sensor: boolean;
};
/** The normal points at the ball. `body` is the one that the target is part of. */
export type Contact = { target: Target; point: Pair; normal: Pair; force: number; body: number | null };
export type RayHit = { target: Target; point: Pair; normal: Pair; distance: number; body: number | null };
/** A ball and what it has met, with the bodies that they are part of. */
type Meeting = { ball: number; target: Target; body: number | null; targetBody: number | null };
export type Event =
  | ({ kind: "impact"; speed: number; point: Pair; normal: Pair; impulse: number } & Meeting)
  | { kind: "tear"; link: number; ends: Pair }
  | { kind: "joint_tear"; joint: number; ends: [JointEnd, JointEnd] }
  | { kind: "enter" | "leave"; ball: number; sensor: number; body: number | null }
  | ({ kind: "touch_begin" | "touch_end" } & Meeting);
/**
 * Events of one kind, as flat arrays. An id that does not apply is −1, and only impacts have the last four.
 * `balls` and `bodies` have two for each event: the ball and its target, or the ends of what tore.
 * A sensor is among the `obstacles`. The container has no id at all.
 */
export type EventArrays = Record<"balls" | "bodies" | "obstacles" | "links" | "joints", Float64Array> &
  Record<"points" | "normals" | "speeds" | "impulses", Float32Array>;
export type Energy = { kinetic: number; potential: number };
export type Overlap = { contacts: number; mean: number; worst: number };
/** A centre of mass, and the direction from the first ball to the second. */
export type Pose = { position: Pair; angle: number };
