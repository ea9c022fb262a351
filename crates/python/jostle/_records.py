"""What a simulation returns. Each is a copy, and does not follow later changes."""

import base64
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float]
Floats = NDArray[np.float32]
Ids = NDArray[np.uint64]


class Target(NamedTuple):
    """What a ball or a ray hit. The container has no id. A body is hit on a link; "body" is for a ray to ignore."""

    kind: Literal["ball", "obstacle", "link", "container", "body"]
    id: int | None = None


class JointEnd(NamedTuple):
    """What is at one end of a joint. The world has no id."""

    kind: Literal["ball", "body", "world"]
    id: int | None = None


class Assembly(NamedTuple):
    """The ids of what a builder added."""

    balls: range
    links: range


class Energy(NamedTuple):
    """That of motion and spin; and that of gravity, which is zero at the origin, and of springs."""

    kinetic: float
    potential: float


class Overlap(NamedTuple):
    """How many pairs of balls overlap, and how deeply, as a share of the smaller diameter."""

    contacts: int
    mean: float
    worst: float


class Pose(NamedTuple):
    """A body's centre of mass, and the direction from its first ball to its second."""

    position: Point
    angle: float


@dataclass(frozen=True)
class Ball:
    """One ball. `present_radius` is less than `radius` while it grows into place."""

    id: int
    position: Point
    velocity: Point
    radius: float
    present_radius: float
    mass: float
    angle: float
    spin: float
    pressure: float
    color: str
    pinned: bool
    collides: bool
    group: str | None
    tag: int


@dataclass(frozen=True)
class Body:
    """One rigid body. `position` is its centre of mass, and `angle` is 0 as it was built."""

    id: int
    position: Point
    angle: float
    velocity: Point
    spin: float
    mass: float
    inertia: float
    turns: bool
    group: str | None
    tag: int


@dataclass(frozen=True)
class Joint:
    """One joint. The angle and the travel are of its first end against its second, and the forces are on the first."""

    id: int
    kind: Literal["hinge", "slider", "wheel", "weld"]
    ends: tuple[JointEnd, JointEnd]
    points: tuple[Point, Point]
    angle: float
    travel: float
    force: Point
    torque: float


@dataclass(frozen=True)
class Link:
    """One link. `length` is at rest."""

    id: int
    ends: tuple[int, int]
    kind: Literal["string", "rod", "spring"]
    length: float
    strain: float
    tension: float
    solid: bool


@dataclass(frozen=True)
class Obstacle:
    """One obstacle. `points` are where it is now: a circle has one, its centre."""

    id: int
    kind: Literal["polyline", "polygon", "circle"]
    points: tuple[Point, ...]
    radius: float
    position: Point
    angle: float
    velocity: Point
    spin: float
    force: Point
    torque: float
    color: str
    sensor: bool


@dataclass(frozen=True)
class Contact:
    """Something that touches a ball. The normal points at the ball. `body` is the one that the target is part of."""

    target: Target
    point: Point
    normal: Point
    force: float
    body: int | None = None


@dataclass(frozen=True)
class RayHit:
    """The first thing on a ray."""

    target: Target
    point: Point
    normal: Point
    distance: float
    body: int | None = None


@dataclass(frozen=True)
class Impact:
    """A ball hit something. The normal points at the ball."""

    kind: Literal["impact"]
    ball: int
    target: Target
    speed: float
    point: Point
    normal: Point
    impulse: float
    body: int | None = None
    target_body: int | None = None


@dataclass(frozen=True)
class Tear:
    """A link passed its limit, and is gone."""

    kind: Literal["tear"]
    link: int
    ends: tuple[int, int]


@dataclass(frozen=True)
class Crossing:
    """A ball began or ceased to overlap a sensor. `body` is set if that is about the whole of one."""

    kind: Literal["enter", "leave"]
    ball: int
    sensor: int
    body: int | None = None


@dataclass(frozen=True)
class JointTear:
    """A joint passed its limit, and is gone."""

    kind: Literal["joint_tear"]
    joint: int
    ends: tuple[JointEnd, JointEnd]


@dataclass(frozen=True)
class Touch:
    """Two things began or ceased to touch. A body is named by its first ball."""

    kind: Literal["touch_begin", "touch_end"]
    ball: int
    target: Target
    body: int | None
    target_body: int | None


Event = Impact | Tear | Crossing | JointTear | Touch


@dataclass(frozen=True, eq=False)
class EventArrays:
    """Events of one kind, with a row for each. An id that does not apply is -1, and only impacts have the last four.

    `balls` and `bodies` have a column for each side: the ball and its target, or the ends of what tore. A sensor is
    among the `obstacles`. The container has no id at all.
    """

    balls: NDArray[np.int64]
    bodies: NDArray[np.int64]
    obstacles: NDArray[np.int64]
    links: NDArray[np.int64]
    joints: NDArray[np.int64]
    points: Floats
    normals: Floats
    speeds: Floats
    impulses: Floats


@dataclass(frozen=True)
class Picture:
    """A PNG, which may be animated. A notebook shows it."""

    png: bytes = field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes it to a file."""
        Path(path).write_bytes(self.png)

    def _repr_html_(self) -> str:
        return f'<img alt="The simulation" src="data:image/png;base64,{base64.b64encode(self.png).decode()}">'
