"""Rigid bodies and joints."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._bridge import Bridge, Floats
from ._records import Assembly, Body, Contact, Joint, JointEnd

End = Assembly | Body | int | str


class Bodies(Bridge):
    __slots__ = ()

    def _ball_of(self, end: End) -> int | str:
        """A ball that stands for it."""
        if isinstance(end, Assembly):
            return end.balls.start
        return self.body_balls(end.id)[0] if isinstance(end, Body) else end

    def body(self, body: int) -> Body:
        """One body."""
        return Body(**self._call("body", body=body))

    def body_ids(self) -> NDArray[np.uint64]:
        """The id of each body. They ascend, and none is ever used again."""
        return np.array(self._call("body_ids"), np.uint64)

    def poses(self) -> Floats:
        """A copy of x, y and the angle of each body, of shape (n, 3)."""
        return self._native.read("poses").reshape(-1, 3)

    def body_of(self, ball: int) -> int | None:
        """The body that a ball is fixed to, such as a corner of a polygon."""
        body: int | None = self._call("body_of", ball=ball)
        return body

    def body_at(self, point: ArrayLike) -> int | None:
        """The body that covers a point."""
        body: int | None = self._call("body_at", point=point)
        return body

    def body_named(self, name: str) -> int:
        """The id of the body of the polygon with this name."""
        return int(self._call("body_named", name=name))

    def body_balls(self, body: int) -> list[int]:
        """The balls that are fixed to a body."""
        return list(self._call("body_balls", body=body))

    def body_outline(self, body: int) -> Floats:
        """The corners of a body where it is now, of shape (n, 2)."""
        return np.array(self._call("body_outline", body=body), np.float32).reshape(-1, 2)

    def contacts_of_body(self, body: int) -> list[Contact]:
        """All that touches a body, asleep or not. The normals point at the body."""
        return [Contact(**contact) for contact in self._call("contacts_of_body", body=body)]

    def apply_body_impulse(self, body: int, impulse: ArrayLike, at: ArrayLike | None = None) -> None:
        """Changes a body's momentum at once, by a blow at a point of the world, or else at its centre."""
        self._call("apply_body_impulse", body=body, impulse=impulse, at=at)

    def set_body_pose(self, body: int, position: ArrayLike, angle: float = 0) -> None:
        """Puts a body's centre somewhere else at once, turned from how it was built."""
        self._call("set_body_pose", body=body, position=position, angle=angle)

    def set_body_velocity(self, body: int, velocity: ArrayLike, spin: float | None = None) -> None:
        """Sets the velocity of a body's centre, and its spin if that is given."""
        self._call("set_body_velocity", body=body, velocity=velocity, spin=spin)

    def set_body_tag(self, body: int, tag: int) -> None:
        """Gives a body a number of your own."""
        self._call("set_body_tag", body=body, tag=tag)

    def remove_body(self, body: int) -> None:
        """Removes a body, with its balls, their links and its joints."""
        self._call("remove_body", body=body)

    def fix_ball(self, ball: int, to: End) -> int:
        """Makes a ball part of a body, or makes a body of two balls. Returns the body. `to` is as for `add_joint`."""
        return int(self._call("fix_ball", ball=ball, to=self._ball_of(to)))

    def add_joint(
        self,
        kind: Literal["hinge", "slider", "wheel", "weld"],
        first: End,
        second: End | None = None,
        *,
        at: ArrayLike,
        **keys: Any,
    ) -> int:
        """Joins two things at a point, or one to the world, and returns the joint's id.

        An end is what `add_polygon` or `body` returned, the id of a ball, or a name. A bare number is never a body's id.
        The keys are `axis`, `limits`, `motor`, `spring`, `tear_force` and `name`.
        """
        ends = [self._ball_of(end) for end in (first, second) if end is not None]
        return int(self._add("joint", {"kind": kind, "ends": ends, "at": at, **keys})["joint"])

    def joint(self, joint: int) -> Joint:
        """One joint."""
        return as_joint(self._call("joint", joint=joint))

    def joints(self) -> list[Joint]:
        """Every joint."""
        return [as_joint(joint) for joint in self._call("joints")]

    def joint_named(self, name: str) -> int:
        """The id of the joint with this name."""
        return int(self._call("joint_named", name=name))

    def set_joint_motor(self, joint: int, speed: float, force: float) -> None:
        """Drives a joint towards a speed, with at most this torque or force. A force of zero is off."""
        self._call("set_joint_motor", joint=joint, speed=speed, force=force)

    def remove_joint(self, joint: int) -> None:
        """Removes a joint."""
        self._call("remove_joint", joint=joint)


def with_joint_ends(fields: dict[str, Any]) -> dict[str, Any]:
    return {**fields, "ends": tuple(JointEnd(**end) for end in fields["ends"])}


def as_joint(fields: dict[str, Any]) -> Joint:
    return Joint(**with_joint_ends(fields))
