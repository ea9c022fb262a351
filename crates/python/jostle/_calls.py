"""Written by `cargo run -p jostle-bindings --example faces`. Edit crates/bindings/src/calls instead."""

# mypy: disable-error-code="no-any-return"

from collections.abc import Iterable
from typing import Any, Literal

from numpy.typing import ArrayLike

from . import _records as records
from ._bridge import Bridge, Reading, Setting
from ._records import Floats, Ids, Point


class Calls(Bridge):
    __slots__ = ()

    gravity = Setting[Point]("The acceleration of every free ball.")
    frame_rate = Setting[float]("Frames per simulated second.")
    substeps = Setting[int | Literal["auto"]]('A number that is used exactly, or "auto" to let it choose.')
    drag = Setting[float]("Speed decays as exp(-drag × time).")
    friction = Setting[float]("The Coulomb coefficient of whatever has none of its own.")
    restitution = Setting[float]("The ratio of the speeds after and before a bounce.")
    spins = Setting[bool]("Whether balls turn, unless their group says otherwise.")
    rolling_friction = Setting[float]("The most torque that resists rolling, as a share of radius × load.")
    sleep = Setting[bool]("Whether what is at rest may stop costing time.")
    growth_time = Setting[float]("The seconds in which a ball that has no room grows by its radius.")
    container = Setting[dict[str, Any] | None]("The wall around the world, if it has one: a `box` or a `circle`.")
    impact_threshold = Setting[float | None]("Impacts at this speed or more are events. At first none is.")
    broadphase = Setting[Literal["grid", "naive"]]("How contacts are found.")
    frame = Reading[int]("Frames stepped so far.")
    time = Reading[float]("Simulated seconds so far.")
    ball_count = Reading[int]("How many balls there are.")
    link_count = Reading[int]("How many links there are.")
    body_count = Reading[int]("How many rigid bodies there are.")
    joint_count = Reading[int]("How many joints there are.")
    substeps_used = Reading[int]("How many substeps the last frame took.")
    substeps_capped = Reading[bool]("Whether the last frame was too soft for want of substeps. Raise the frame rate.")

    def ball(self, ball: int) -> records.Ball:
        """One ball."""
        return self._native.call("ball", ball)

    def ids(self) -> Ids:
        """The id of each ball. They ascend, and none is ever used again."""
        return self._native.call("ids")

    def ball_named(self, name: str) -> int:
        """The id of the ball with this name."""
        return self._native.call("ball_named", name)

    def contacts_of(self, ball: int) -> list[records.Contact]:
        """All that touches a ball, asleep or not."""
        return self._native.call("contacts_of", ball)

    def remove_ball(self, ball: int) -> None:
        """Removes a ball and its links."""
        self._native.call("remove_ball", ball)

    def set_position(self, ball: int, position: ArrayLike) -> None:
        """Puts a ball somewhere else at once, and leaves its velocity alone."""
        self._native.call("set_position", ball, position)

    def set_velocity(self, ball: int, velocity: ArrayLike) -> None:
        """Sets a free ball's velocity."""
        self._native.call("set_velocity", ball, velocity)

    def set_radius(self, ball: int, radius: float) -> None:
        """Sets a ball's radius. If it has no room for that it grows into place."""
        self._native.call("set_radius", ball, radius)

    def set_mass(self, ball: int, mass: float) -> None:
        """Sets a ball's mass."""
        self._native.call("set_mass", ball, mass)

    def set_color(self, ball: int, color: str) -> None:
        """Sets a ball's colour, as "#rrggbb"."""
        self._native.call("set_color", ball, color)

    def set_group(self, ball: int, group: str) -> None:
        """Moves a ball to another group."""
        self._native.call("set_group", ball, group)

    def set_collides(self, ball: int, collides: bool) -> None:
        """Sets whether a ball touches other balls and solid links."""
        self._native.call("set_collides", ball, collides)

    def set_tag(self, ball: int, tag: int) -> None:
        """Gives a ball a number of your own."""
        self._native.call("set_tag", ball, tag)

    def set_angle(self, ball: int, angle: float) -> None:
        """Sets how far a ball has turned."""
        self._native.call("set_angle", ball, angle)

    def set_spin(self, ball: int, spin: float) -> None:
        """Sets how fast a ball turns, in radians a second anticlockwise."""
        self._native.call("set_spin", ball, spin)

    def set_motor(self, ball: int, spin: float, torque: float) -> None:
        """Drives a ball towards a spin, with at most this torque. A torque of zero is off."""
        self._native.call("set_motor", ball, spin, torque)

    def apply_force(self, ball: int, force: ArrayLike) -> None:
        """Pushes a ball throughout the next frame."""
        self._native.call("apply_force", ball, force)

    def apply_impulse(self, ball: int, impulse: ArrayLike) -> None:
        """Changes a ball's momentum at once."""
        self._native.call("apply_impulse", ball, impulse)

    def apply_torque(self, ball: int, torque: float) -> None:
        """Turns a ball throughout the next frame."""
        self._native.call("apply_torque", ball, torque)

    def pin(self, ball: int) -> None:
        """Stops a ball and holds it where it is."""
        self._native.call("pin", ball)

    def unpin(self, ball: int) -> None:
        """Releases a ball, at rest."""
        self._native.call("unpin", ball)

    def move_pin(self, ball: int, target: ArrayLike) -> None:
        """Glides a pinned ball to a point during the next frame."""
        self._native.call("move_pin", ball, target)

    def throw_pin(self, ball: int) -> None:
        """Releases a ball with the velocity at which it was carried in the last frame."""
        self._native.call("throw_pin", ball)

    def set_groups_collide(self, a: str, b: str, collide: bool) -> None:
        """Sets whether the members of two groups touch."""
        self._native.call("set_groups_collide", a, b, collide)

    def set_touch_events(self, a: str, b: str, on: bool = True) -> None:
        """Sets whether touches between the members of two groups are events, as they begin and end."""
        self._native.call("set_touch_events", a, b, on)

    def link(self, link: int) -> records.Link:
        """One link."""
        return self._native.call("link", link)

    def links(self) -> list[records.Link]:
        """Every link."""
        return self._native.call("links")

    def link_ids(self) -> Ids:
        """The id of each link. They ascend, and none is ever used again."""
        return self._native.call("link_ids")

    def link_ends(self) -> Ids:
        """The ids of each link's two balls, in order of the link's id."""
        return self._native.call("link_ends")

    def tensions(self) -> Floats:
        """The force with which each link pulls, in order of id."""
        return self._native.call("tensions")

    def remove_link(self, link: int) -> None:
        """Removes a link."""
        self._native.call("remove_link", link)

    def set_link_length(self, link: int, length: float) -> None:
        """Changes a link's length at rest."""
        self._native.call("set_link_length", link, length)

    def cut_links(self, start: ArrayLike, end: ArrayLike) -> list[int]:
        """Removes the links that cross a segment, and returns their ids."""
        return self._native.call("cut_links", start, end)

    def rings(self) -> list[tuple[int, ...]]:
        """The balls around each blob and polygon."""
        return self._native.call("rings")

    def keep_area(self, ring: Iterable[int]) -> None:
        """Makes a ring of balls keep the area that it encloses now."""
        self._native.call("keep_area", ring)

    def body(self, body: int) -> records.Body:
        """One body."""
        return self._native.call("body", body)

    def body_ids(self) -> Ids:
        """The id of each body. They ascend, and none is ever used again."""
        return self._native.call("body_ids")

    def body_of(self, ball: int) -> int | None:
        """The body that a ball is fixed to, such as a corner of a polygon."""
        return self._native.call("body_of", ball)

    def body_at(self, point: ArrayLike) -> int | None:
        """The body that covers a point."""
        return self._native.call("body_at", point)

    def body_named(self, name: str) -> int:
        """The id of the body of the polygon with this name."""
        return self._native.call("body_named", name)

    def body_balls(self, body: int) -> list[int]:
        """The balls that are fixed to a body."""
        return self._native.call("body_balls", body)

    def contacts_of_body(self, body: int) -> list[records.Contact]:
        """All that touches a body, asleep or not. The normals point at the body."""
        return self._native.call("contacts_of_body", body)

    def polygon_named(self, name: str) -> list[int]:
        """The balls of the polygon with this name."""
        return self._native.call("polygon_named", name)

    def pose_of(self, balls: Iterable[int]) -> records.Pose:
        """Where a body of balls is, such as a polygon."""
        return self._native.call("pose_of", balls)

    def apply_body_impulse(self, body: int, impulse: ArrayLike, at: ArrayLike | None = None) -> None:
        """Changes a body's momentum at once, by a blow at a point of the world, or else at its centre."""
        self._native.call("apply_body_impulse", body, impulse, at)

    def set_body_pose(self, body: int, position: ArrayLike, angle: float = 0) -> None:
        """Puts a body's centre somewhere else at once, turned from how it was built."""
        self._native.call("set_body_pose", body, position, angle)

    def set_body_velocity(self, body: int, velocity: ArrayLike, spin: float | None = None) -> None:
        """Sets the velocity of a body's centre, and its spin if that is given."""
        self._native.call("set_body_velocity", body, velocity, spin)

    def set_body_tag(self, body: int, tag: int) -> None:
        """Gives a body a number of your own."""
        self._native.call("set_body_tag", body, tag)

    def remove_body(self, body: int) -> None:
        """Removes a body, with its balls, their links and its joints."""
        self._native.call("remove_body", body)

    def joint(self, joint: int) -> records.Joint:
        """One joint."""
        return self._native.call("joint", joint)

    def joints(self) -> list[records.Joint]:
        """Every joint."""
        return self._native.call("joints")

    def joint_named(self, name: str) -> int:
        """The id of the joint with this name."""
        return self._native.call("joint_named", name)

    def set_joint_motor(self, joint: int, speed: float, force: float) -> None:
        """Drives a joint towards a speed, with at most this torque or force. A force of zero is off."""
        self._native.call("set_joint_motor", joint, speed, force)

    def remove_joint(self, joint: int) -> None:
        """Removes a joint."""
        self._native.call("remove_joint", joint)

    def obstacle(self, obstacle: int) -> records.Obstacle:
        """One obstacle."""
        return self._native.call("obstacle", obstacle)

    def obstacles(self) -> list[records.Obstacle]:
        """Every obstacle."""
        return self._native.call("obstacles")

    def obstacle_outlines(self, obstacle: int) -> list[tuple[Point, ...]]:
        """The points of each of an obstacle's outlines, where they are now. Carving may leave any number."""
        return self._native.call("obstacle_outlines", obstacle)

    def obstacle_named(self, name: str) -> int:
        """The id of the obstacle with this name."""
        return self._native.call("obstacle_named", name)

    def set_obstacle_motion(self, obstacle: int, velocity: ArrayLike = (0, 0), spin: float = 0) -> None:
        """Moves an obstacle steadily, so that it pushes balls ahead of it."""
        self._native.call("set_obstacle_motion", obstacle, velocity, spin)

    def set_obstacle_pose(self, obstacle: int, position: ArrayLike, angle: float = 0) -> None:
        """Puts an obstacle's pivot somewhere else at once."""
        self._native.call("set_obstacle_pose", obstacle, position, angle)

    def set_surface_speed(self, obstacle: int, speed: float) -> None:
        """Sets how fast the surface of an obstacle runs, as a belt."""
        self._native.call("set_surface_speed", obstacle, speed)

    def carve(self, obstacle: int, path: ArrayLike, radius: float = 0.5) -> None:
        """Takes all that is within a radius of a path out of a polygon obstacle, which keeps its id."""
        self._native.call("carve", obstacle, path, radius)

    def remove_obstacle(self, obstacle: int) -> None:
        """Removes an obstacle."""
        self._native.call("remove_obstacle", obstacle)

    def remove_force(self, force: int) -> None:
        """Removes a field."""
        self._native.call("remove_force", force)

    def emitter_named(self, name: str) -> int:
        """The id of the emitter with this name."""
        return self._native.call("emitter_named", name)

    def emitted(self, emitter: int) -> int:
        """How many balls an emitter has made."""
        return self._native.call("emitted", emitter)

    def set_emitter_on(self, emitter: int, on: bool) -> None:
        """Switches an emitter."""
        self._native.call("set_emitter_on", emitter, on)

    def move_emitter(self, emitter: int, position: ArrayLike, direction: ArrayLike = (0, -1)) -> None:
        """Puts an emitter somewhere else."""
        self._native.call("move_emitter", emitter, position, direction)

    def drain_named(self, name: str) -> int:
        """The id of the drain with this name."""
        return self._native.call("drain_named", name)

    def drained(self, drain: int) -> int:
        """How many balls a drain has removed."""
        return self._native.call("drained", drain)

    def state_hash(self) -> str:
        """A fingerprint of the state: the one that `jostle run --json` prints."""
        return self._native.call("state_hash")

    def energy(self) -> records.Energy:
        """The energy of the free balls."""
        return self._native.call("energy")

    def overlap(self) -> records.Overlap:
        """How deep the balls are in each other, as a share of the smaller diameter. It costs about a step."""
        return self._native.call("overlap")

    def events(self) -> list[records.Event]:
        """What happened in the last frame. Impacts need a threshold, and touches must have been asked for."""
        return self._native.call("events")

    def event_arrays(
        self, kind: Literal["impact", "tear", "joint_tear", "enter", "leave", "touch_begin", "touch_end"]
    ) -> records.EventArrays:
        """The last frame's events of one kind, with a row for each."""
        return self._native.call("event_arrays", kind)

    def contact_pairs(self) -> tuple[Ids, Floats]:
        """The ids of each two balls that touch, the lower first, and the force between them."""
        return self._native.call("contact_pairs")

    def nearest_ball(self, point: ArrayLike) -> int | None:
        """The ball whose surface is nearest to a point."""
        return self._native.call("nearest_ball", point)

    def balls_in_circle(self, center: ArrayLike, radius: float) -> list[int]:
        """The balls that reach into a circle."""
        return self._native.call("balls_in_circle", center, radius)

    def balls_in_box(self, low: ArrayLike, high: ArrayLike) -> list[int]:
        """The balls that reach into the box with these opposite corners."""
        return self._native.call("balls_in_box", low, high)
