// Written by `cargo run -p jostle-bindings --example faces`. Edit crates/bindings/src/calls instead.

import { Bridge } from "./bridge.js";
import type * as T from "./types.js";

export class Calls extends Bridge {
  /** The acceleration of every free ball. */
  get gravity(): T.Pair {
    return this.call("gravity");
  }
  set gravity(gravity: T.Point) {
    this.call("set_gravity", gravity);
  }

  /** Frames per simulated second. */
  get frameRate(): number {
    return this.call("frame_rate");
  }
  set frameRate(frameRate: number) {
    this.call("set_frame_rate", frameRate);
  }

  /** A number that is used exactly, or "auto" to let it choose. */
  get substeps(): number | "auto" {
    return this.call("substeps");
  }
  set substeps(substeps: number | "auto") {
    this.call("set_substeps", substeps);
  }

  /** Speed decays as exp(-drag × time). */
  get drag(): number {
    return this.call("drag");
  }
  set drag(drag: number) {
    this.call("set_drag", drag);
  }

  /** The Coulomb coefficient of whatever has none of its own. */
  get friction(): number {
    return this.call("friction");
  }
  set friction(friction: number) {
    this.call("set_friction", friction);
  }

  /** The ratio of the speeds after and before a bounce. */
  get restitution(): number {
    return this.call("restitution");
  }
  set restitution(restitution: number) {
    this.call("set_restitution", restitution);
  }

  /** Whether balls turn, unless their group says otherwise. */
  get spins(): boolean {
    return this.call("spins");
  }
  set spins(spins: boolean) {
    this.call("set_spins", spins);
  }

  /** The most torque that resists rolling, as a share of radius × load. */
  get rollingFriction(): number {
    return this.call("rolling_friction");
  }
  set rollingFriction(rollingFriction: number) {
    this.call("set_rolling_friction", rollingFriction);
  }

  /** Whether what is at rest may stop costing time. */
  get sleep(): boolean {
    return this.call("sleep");
  }
  set sleep(sleep: boolean) {
    this.call("set_sleep", sleep);
  }

  /** The seconds in which a ball that has no room grows by its radius. */
  get growthTime(): number {
    return this.call("growth_time");
  }
  set growthTime(growthTime: number) {
    this.call("set_growth_time", growthTime);
  }

  /** The wall around the world, if it has one: a `box` or a `circle`. */
  get container(): T.Region | null {
    return this.call("container");
  }
  set container(container: T.Region | null) {
    this.call("set_container", container);
  }

  /** Impacts at this speed or more are events. At first none is. */
  get impactThreshold(): number | null {
    return this.call("impact_threshold");
  }
  set impactThreshold(impactThreshold: number | null) {
    this.call("set_impact_threshold", impactThreshold);
  }

  /** How contacts are found. */
  get broadphase(): "grid" | "naive" {
    return this.call("broadphase");
  }
  set broadphase(broadphase: "grid" | "naive") {
    this.call("set_broadphase", broadphase);
  }

  /** Frames stepped so far. */
  get frame(): number {
    return this.call("frame");
  }

  /** Simulated seconds so far. */
  get time(): number {
    return this.call("time");
  }

  /** How many balls there are. */
  get ballCount(): number {
    return this.call("ball_count");
  }

  /** How many links there are. */
  get linkCount(): number {
    return this.call("link_count");
  }

  /** How many rigid bodies there are. */
  get bodyCount(): number {
    return this.call("body_count");
  }

  /** How many joints there are. */
  get jointCount(): number {
    return this.call("joint_count");
  }

  /** How many substeps the last frame took. */
  get substepsUsed(): number {
    return this.call("substeps_used");
  }

  /** Whether the last frame was too soft for want of substeps. Raise the frame rate. */
  get substepsCapped(): boolean {
    return this.call("substeps_capped");
  }

  /** One ball. */
  ball(ball: number): T.Ball {
    return this.call("ball", ball);
  }

  /** The id of each ball. They ascend, and none is ever used again. */
  ids(): Float64Array {
    return this.call("ids");
  }

  /** The id of the ball with this name. */
  ballNamed(name: string): number {
    return this.call("ball_named", name);
  }

  /** All that touches a ball, asleep or not. */
  contactsOf(ball: number): T.Contact[] {
    return this.call("contacts_of", ball);
  }

  /** Removes a ball and its links. */
  removeBall(ball: number): void {
    this.call("remove_ball", ball);
  }

  /** Puts a ball somewhere else at once, and leaves its velocity alone. */
  setPosition(ball: number, position: T.Point): void {
    this.call("set_position", ball, position);
  }

  /** Sets a free ball's velocity. */
  setVelocity(ball: number, velocity: T.Point): void {
    this.call("set_velocity", ball, velocity);
  }

  /** Sets a ball's radius. If it has no room for that it grows into place. */
  setRadius(ball: number, radius: number): void {
    this.call("set_radius", ball, radius);
  }

  /** Sets a ball's mass. */
  setMass(ball: number, mass: number): void {
    this.call("set_mass", ball, mass);
  }

  /** Sets a ball's colour, as "#rrggbb". */
  setColor(ball: number, color: string): void {
    this.call("set_color", ball, color);
  }

  /** Moves a ball to another group. */
  setGroup(ball: number, group: string): void {
    this.call("set_group", ball, group);
  }

  /** Sets whether a ball touches other balls and solid links. */
  setCollides(ball: number, collides: boolean): void {
    this.call("set_collides", ball, collides);
  }

  /** Gives a ball a number of your own. */
  setTag(ball: number, tag: number): void {
    this.call("set_tag", ball, tag);
  }

  /** Sets how far a ball has turned. */
  setAngle(ball: number, angle: number): void {
    this.call("set_angle", ball, angle);
  }

  /** Sets how fast a ball turns, in radians a second anticlockwise. */
  setSpin(ball: number, spin: number): void {
    this.call("set_spin", ball, spin);
  }

  /** Drives a ball towards a spin, with at most this torque. A torque of zero is off. */
  setMotor(ball: number, spin: number, torque: number): void {
    this.call("set_motor", ball, spin, torque);
  }

  /** Pushes a ball throughout the next frame. */
  applyForce(ball: number, force: T.Point): void {
    this.call("apply_force", ball, force);
  }

  /** Changes a ball's momentum at once. */
  applyImpulse(ball: number, impulse: T.Point): void {
    this.call("apply_impulse", ball, impulse);
  }

  /** Turns a ball throughout the next frame. */
  applyTorque(ball: number, torque: number): void {
    this.call("apply_torque", ball, torque);
  }

  /** Stops a ball and holds it where it is. */
  pin(ball: number): void {
    this.call("pin", ball);
  }

  /** Releases a ball, at rest. */
  unpin(ball: number): void {
    this.call("unpin", ball);
  }

  /** Glides a pinned ball to a point during the next frame. */
  movePin(ball: number, target: T.Point): void {
    this.call("move_pin", ball, target);
  }

  /** Releases a ball with the velocity at which it was carried in the last frame. */
  throwPin(ball: number): void {
    this.call("throw_pin", ball);
  }

  /** Sets whether the members of two groups touch. */
  setGroupsCollide(a: string, b: string, collide: boolean): void {
    this.call("set_groups_collide", a, b, collide);
  }

  /** Sets whether touches between the members of two groups are events, as they begin and end. */
  setTouchEvents(a: string, b: string, on: boolean = true): void {
    this.call("set_touch_events", a, b, on);
  }

  /** One link. */
  link(link: number): T.Link {
    return this.call("link", link);
  }

  /** Every link. */
  links(): T.Link[] {
    return this.call("links");
  }

  /** The id of each link. They ascend, and none is ever used again. */
  linkIds(): Float64Array {
    return this.call("link_ids");
  }

  /** The ids of each link's two balls, in order of the link's id. */
  linkEnds(): Float64Array {
    return this.call("link_ends");
  }

  /** The force with which each link pulls, in order of id. */
  tensions(): Float32Array {
    return this.call("tensions");
  }

  /** Removes a link. */
  removeLink(link: number): void {
    this.call("remove_link", link);
  }

  /** Changes a link's length at rest. */
  setLinkLength(link: number, length: number): void {
    this.call("set_link_length", link, length);
  }

  /** Removes the links that cross a segment, and returns their ids. */
  cutLinks(start: T.Point, end: T.Point): number[] {
    return this.call("cut_links", start, end);
  }

  /** The balls around each blob and polygon. */
  rings(): number[][] {
    return this.call("rings");
  }

  /** Makes a ring of balls keep the area that it encloses now. */
  keepArea(ring: ArrayLike<number>): void {
    this.call("keep_area", ring);
  }

  /** One body. */
  body(body: number): T.Body {
    return this.call("body", body);
  }

  /** The id of each body. They ascend, and none is ever used again. */
  bodyIds(): Float64Array {
    return this.call("body_ids");
  }

  /** The body that a ball is fixed to, such as a corner of a polygon. */
  bodyOf(ball: number): number | null {
    return this.call("body_of", ball);
  }

  /** The body that covers a point. */
  bodyAt(point: T.Point): number | null {
    return this.call("body_at", point);
  }

  /** The id of the body of the polygon with this name. */
  bodyNamed(name: string): number {
    return this.call("body_named", name);
  }

  /** The balls that are fixed to a body. */
  bodyBalls(body: number): number[] {
    return this.call("body_balls", body);
  }

  /** All that touches a body, asleep or not. The normals point at the body. */
  contactsOfBody(body: number): T.Contact[] {
    return this.call("contacts_of_body", body);
  }

  /** The balls of the polygon with this name. */
  polygonNamed(name: string): number[] {
    return this.call("polygon_named", name);
  }

  /** Where a body of balls is, such as a polygon. */
  poseOf(balls: ArrayLike<number>): T.Pose {
    return this.call("pose_of", balls);
  }

  /** Changes a body's momentum at once, by a blow at a point of the world, or else at its centre. */
  applyBodyImpulse(body: number, impulse: T.Point, at?: T.Point): void {
    this.call("apply_body_impulse", body, impulse, at);
  }

  /** Puts a body's centre somewhere else at once, turned from how it was built. */
  setBodyPose(body: number, position: T.Point, angle: number = 0): void {
    this.call("set_body_pose", body, position, angle);
  }

  /** Sets the velocity of a body's centre, and its spin if that is given. */
  setBodyVelocity(body: number, velocity: T.Point, spin?: number): void {
    this.call("set_body_velocity", body, velocity, spin);
  }

  /** Gives a body a number of your own. */
  setBodyTag(body: number, tag: number): void {
    this.call("set_body_tag", body, tag);
  }

  /** Removes a body, with its balls, their links and its joints. */
  removeBody(body: number): void {
    this.call("remove_body", body);
  }

  /** One joint. */
  joint(joint: number): T.Joint {
    return this.call("joint", joint);
  }

  /** Every joint. */
  joints(): T.Joint[] {
    return this.call("joints");
  }

  /** The id of the joint with this name. */
  jointNamed(name: string): number {
    return this.call("joint_named", name);
  }

  /** Drives a joint towards a speed, with at most this torque or force. A force of zero is off. */
  setJointMotor(joint: number, speed: number, force: number): void {
    this.call("set_joint_motor", joint, speed, force);
  }

  /** Removes a joint. */
  removeJoint(joint: number): void {
    this.call("remove_joint", joint);
  }

  /** One obstacle. */
  obstacle(obstacle: number): T.Obstacle {
    return this.call("obstacle", obstacle);
  }

  /** Every obstacle. */
  obstacles(): T.Obstacle[] {
    return this.call("obstacles");
  }

  /** The points of each of an obstacle's outlines, where they are now. Carving may leave any number. */
  obstacleOutlines(obstacle: number): T.Pair[][] {
    return this.call("obstacle_outlines", obstacle);
  }

  /** The id of the obstacle with this name. */
  obstacleNamed(name: string): number {
    return this.call("obstacle_named", name);
  }

  /** Moves an obstacle steadily, so that it pushes balls ahead of it. */
  setObstacleMotion(obstacle: number, velocity: T.Point = [0, 0], spin: number = 0): void {
    this.call("set_obstacle_motion", obstacle, velocity, spin);
  }

  /** Puts an obstacle's pivot somewhere else at once. */
  setObstaclePose(obstacle: number, position: T.Point, angle: number = 0): void {
    this.call("set_obstacle_pose", obstacle, position, angle);
  }

  /** Sets how fast the surface of an obstacle runs, as a belt. */
  setSurfaceSpeed(obstacle: number, speed: number): void {
    this.call("set_surface_speed", obstacle, speed);
  }

  /** Takes all that is within a radius of a path out of a polygon obstacle, which keeps its id. */
  carve(obstacle: number, path: T.Point[], radius: number = 0.5): void {
    this.call("carve", obstacle, path, radius);
  }

  /** Removes an obstacle. */
  removeObstacle(obstacle: number): void {
    this.call("remove_obstacle", obstacle);
  }

  /** Removes a field. */
  removeForce(force: number): void {
    this.call("remove_force", force);
  }

  /** The id of the emitter with this name. */
  emitterNamed(name: string): number {
    return this.call("emitter_named", name);
  }

  /** How many balls an emitter has made. */
  emitted(emitter: number): number {
    return this.call("emitted", emitter);
  }

  /** Switches an emitter. */
  setEmitterOn(emitter: number, on: boolean): void {
    this.call("set_emitter_on", emitter, on);
  }

  /** Puts an emitter somewhere else. */
  moveEmitter(emitter: number, position: T.Point, direction: T.Point = [0, -1]): void {
    this.call("move_emitter", emitter, position, direction);
  }

  /** The id of the drain with this name. */
  drainNamed(name: string): number {
    return this.call("drain_named", name);
  }

  /** How many balls a drain has removed. */
  drained(drain: number): number {
    return this.call("drained", drain);
  }

  /** A fingerprint of the state: the one that `jostle run --json` prints. */
  stateHash(): string {
    return this.call("state_hash");
  }

  /** The energy of the free balls. */
  energy(): T.Energy {
    return this.call("energy");
  }

  /** How deep the balls are in each other, as a share of the smaller diameter. It costs about a step. */
  overlap(): T.Overlap {
    return this.call("overlap");
  }

  /** What happened in the last frame. Impacts need a threshold, and touches must have been asked for. */
  events(): T.Event[] {
    return this.call("events");
  }

  /** The last frame's events of one kind, with a row for each. */
  eventArrays(kind: T.Event["kind"]): T.EventArrays {
    return this.call("event_arrays", kind);
  }

  /** The ids of each two balls that touch, the lower first, and the force between them. */
  contactPairs(): [Float64Array, Float32Array] {
    return this.call("contact_pairs");
  }

  /** The ball whose surface is nearest to a point. */
  nearestBall(point: T.Point): number | null {
    return this.call("nearest_ball", point);
  }

  /** The balls that reach into a circle. */
  ballsInCircle(center: T.Point, radius: number): number[] {
    return this.call("balls_in_circle", center, radius);
  }

  /** The balls that reach into the box with these opposite corners. */
  ballsInBox(low: T.Point, high: T.Point): number[] {
    return this.call("balls_in_box", low, high);
  }
}
