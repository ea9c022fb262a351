"""What can be asked of a simulation. Asking changes nothing."""

from collections.abc import Iterable
from typing import Any

from numpy.typing import ArrayLike

from ._bodies import with_joint_ends
from ._bridge import Bridge
from ._records import (
    Ball,
    Contact,
    Crossing,
    Energy,
    Impact,
    JointTear,
    Link,
    Obstacle,
    Overlap,
    Point,
    Pose,
    RayHit,
    Target,
    Tear,
    Touch,
)

EVENTS: dict[str, Any] = {
    "impact": Impact,
    "tear": Tear,
    "enter": Crossing,
    "leave": Crossing,
    "joint_tear": lambda **fields: JointTear(**with_joint_ends(fields)),
    "touch_begin": Touch,
    "touch_end": Touch,
}


class Questions(Bridge):
    __slots__ = ()

    def state_hash(self) -> str:
        """A fingerprint of the state: the one that `jostle run --json` prints."""
        return str(self._call("state_hash"))

    def energy(self) -> Energy:
        """The energy of the free balls."""
        return Energy(**self._call("energy"))

    def overlap(self) -> Overlap:
        """How deep the balls are in each other. It costs about as much as a step."""
        return Overlap(**self._call("overlap"))

    def events(self) -> list[Impact | Tear | Crossing | JointTear | Touch]:
        """What happened in the last frame. Impacts need an `impact_threshold`, and touches `set_touch_events`."""
        return [EVENTS[event["kind"]](**event) for event in self._call("events")]

    def ball(self, ball: int) -> Ball:
        """One ball."""
        return Ball(**self._call("ball", ball=ball))

    def link(self, link: int) -> Link:
        """One link."""
        return Link(**self._call("link", link=link))

    def links(self) -> list[Link]:
        """Every link."""
        return [Link(**link) for link in self._call("links")]

    def obstacle(self, obstacle: int) -> Obstacle:
        """One obstacle."""
        return Obstacle(**self._call("obstacle", obstacle=obstacle))

    def obstacles(self) -> list[Obstacle]:
        """Every obstacle."""
        return [Obstacle(**obstacle) for obstacle in self._call("obstacles")]

    def obstacle_outlines(self, obstacle: int) -> list[tuple[Point, ...]]:
        """The points of each of an obstacle's outlines, where they are now. Carving may leave any number."""
        return list(self._call("obstacle_outlines", obstacle=obstacle))

    def rings(self) -> list[tuple[int, ...]]:
        """The balls around each blob and polygon."""
        return list(self._call("rings"))

    def pose_of(self, balls: Iterable[int]) -> Pose:
        """Where a body of balls is, such as a polygon."""
        return Pose(**self._call("pose_of", balls=balls))

    def contacts_of(self, ball: int) -> list[Contact]:
        """All that touches a ball, asleep or not."""
        return [Contact(**contact) for contact in self._call("contacts_of", ball=ball)]

    def nearest_ball(self, point: ArrayLike) -> int | None:
        """The ball whose surface is nearest to a point."""
        ball: int | None = self._call("nearest_ball", point=point)
        return ball

    def balls_in_circle(self, center: ArrayLike, radius: float) -> list[int]:
        """The balls that reach into a circle."""
        return list(self._call("balls_in_circle", center=center, radius=radius))

    def balls_in_box(self, low: ArrayLike, high: ArrayLike) -> list[int]:
        """The balls that reach into the box with these opposite corners."""
        return list(self._call("balls_in_box", min=low, max=high))

    def cast_ray(
        self, start: ArrayLike, end: ArrayLike, ignore: Iterable[Target] = (), ignore_groups: Iterable[str] = ()
    ) -> RayHit | None:
        """The first ball, body, wall or solid link on the way. A target with no id ignores all of its kind."""
        targets = [Target(*target)._asdict() for target in ignore]
        hit = self._call("cast_ray", ignore=targets, ignore_groups=ignore_groups, **{"from": start, "to": end})
        return RayHit(**hit) if hit else None

    def emitted(self, emitter: int) -> int:
        """How many balls an emitter has made."""
        return int(self._call("emitted", emitter=emitter))

    def drained(self, drain: int) -> int:
        """How many balls a drain has removed."""
        return int(self._call("drained", drain=drain))

    def ball_named(self, name: str) -> int:
        """The id of the ball with this name."""
        return int(self._call("ball_named", name=name))

    def polygon_named(self, name: str) -> list[int]:
        """The balls of the polygon with this name."""
        return list(self._call("polygon_named", name=name))

    def obstacle_named(self, name: str) -> int:
        """The id of the obstacle with this name."""
        return int(self._call("obstacle_named", name=name))

    def emitter_named(self, name: str) -> int:
        """The id of the emitter with this name."""
        return int(self._call("emitter_named", name=name))

    def drain_named(self, name: str) -> int:
        """The id of the drain with this name."""
        return int(self._call("drain_named", name=name))
