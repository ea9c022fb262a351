"""Adding things, and changing them. `keys` are those of the scene table with the same name."""

from collections.abc import Iterable
from typing import Any, Literal

from numpy.typing import ArrayLike

from ._bridge import Bridge
from ._records import Assembly


class Edits(Bridge):
    __slots__ = ()

    def add_ball(self, position: ArrayLike, **keys: Any) -> int:
        """Adds a ball with keys such as `radius`, `velocity`, `pinned` and `tag`, and returns its id."""
        return self._build("ball", {"position": position, **keys}).balls.start

    def add_link(self, a: int, b: int, kind: Literal["string", "rod", "spring"] = "string", **keys: Any) -> int:
        """Joins two balls, with keys such as `length`, `stiffness`, `tear_strain` and `solid`. Returns its id."""
        return self._build("link", {"ends": (a, b), "kind": kind, **keys}).links.start

    def add_fill(self, **keys: Any) -> Assembly:
        """Packs a `box` or a `circle` with balls: add_fill(box={"min": (0, 0), "max": (9, 5)}, radius=0.4)."""
        return self._build("fill", keys)

    def add_rope(self, start: ArrayLike, end: ArrayLike, **keys: Any) -> Assembly:
        """Adds a rope between two points, or the ids of balls to tie it to. `pin_from` and `pin_to` pin a point."""
        return self._build("rope", {"from": start, "to": end, **keys})

    def add_cloth(self, **keys: Any) -> Assembly:
        """Adds a mesh over a `box`, with so many `columns` and `rows`."""
        return self._build("cloth", keys)

    def add_web(self, **keys: Any) -> Assembly:
        """Adds a spider's web over a `circle`."""
        return self._build("web", keys)

    def add_blob(self, **keys: Any) -> Assembly:
        """Adds a soft body over a `circle`."""
        return self._build("blob", keys)

    def add_polygon(self, corners: ArrayLike, **keys: Any) -> Assembly:
        """Adds a rigid body, with keys such as `density`, `spin` and `turns`. `body_of` any of its balls is its id."""
        return self._build("polygon", {"corners": corners, **keys})

    def add_obstacle(self, **keys: Any) -> int:
        """Adds a `polyline`, a `polygon` or a `circle` that moves as it is told, and returns its id."""
        return int(self._add("obstacle", keys)["obstacle"])

    def add_group(self, name: str, **keys: Any) -> None:
        """Adds a material, a filter for contacts, or with liquid={"viscosity": 0} a liquid."""
        self._add("group", {"name": name, **keys})

    def add_force(self, **keys: Any) -> int:
        """Adds a field: `shake`, `attract`, `vortex` or `wind`. Returns its id."""
        return int(self._add("force", keys)["force"])

    def add_emitter(self, position: ArrayLike, rate: float, **keys: Any) -> int:
        """Adds a source of so many balls a second, and returns its id."""
        return int(self._add("emitter", {"position": position, "rate": rate, **keys})["emitter"])

    def add_drain(self, **keys: Any) -> int:
        """Adds a `box` or a `circle` that removes and counts balls, and returns its id."""
        return int(self._add("drain", keys)["drain"])

    def schedule(self, time: float, **keys: Any) -> None:
        """Makes a change at a simulated time, with the keys of an [[event]]."""
        self._add("event", {"time": time, **keys})

    def remove_ball(self, ball: int) -> None:
        """Removes a ball and its links."""
        self._call("remove_ball", ball=ball)

    def set_position(self, ball: int, position: ArrayLike) -> None:
        """Puts a ball somewhere else at once, and leaves its velocity alone."""
        self._call("set_position", ball=ball, position=position)

    def set_velocity(self, ball: int, velocity: ArrayLike) -> None:
        """Sets a free ball's velocity."""
        self._call("set_velocity", ball=ball, velocity=velocity)

    def set_radius(self, ball: int, radius: float) -> None:
        """Sets a ball's radius. If it has no room for that it grows into place."""
        self._call("set_radius", ball=ball, radius=radius)

    def set_mass(self, ball: int, mass: float) -> None:
        """Sets a ball's mass."""
        self._call("set_mass", ball=ball, mass=mass)

    def set_color(self, ball: int, color: str) -> None:
        """Sets a ball's colour, as "#rrggbb"."""
        self._call("set_color", ball=ball, color=color)

    def set_group(self, ball: int, group: str) -> None:
        """Moves a ball to another group."""
        self._call("set_group", ball=ball, group=group)

    def set_collides(self, ball: int, collides: bool) -> None:
        """Sets whether a ball touches other balls and solid links."""
        self._call("set_collides", ball=ball, collides=collides)

    def set_tag(self, ball: int, tag: int) -> None:
        """Gives a ball a number of your own."""
        self._call("set_tag", ball=ball, tag=tag)

    def set_angle(self, ball: int, angle: float) -> None:
        """Sets how far a ball has turned."""
        self._call("set_angle", ball=ball, angle=angle)

    def set_spin(self, ball: int, spin: float) -> None:
        """Sets how fast a ball turns, in radians a second anticlockwise."""
        self._call("set_spin", ball=ball, spin=spin)

    def set_motor(self, ball: int, spin: float, torque: float) -> None:
        """Drives a ball towards a spin, with at most this torque. A torque of zero is off."""
        self._call("set_motor", ball=ball, spin=spin, torque=torque)

    def apply_force(self, ball: int, force: ArrayLike) -> None:
        """Pushes a ball throughout the next frame."""
        self._call("apply_force", ball=ball, force=force)

    def apply_impulse(self, ball: int, impulse: ArrayLike) -> None:
        """Changes a ball's momentum at once."""
        self._call("apply_impulse", ball=ball, impulse=impulse)

    def apply_torque(self, ball: int, torque: float) -> None:
        """Turns a ball throughout the next frame."""
        self._call("apply_torque", ball=ball, torque=torque)

    def pin(self, ball: int) -> None:
        """Stops a ball and holds it where it is."""
        self._call("pin", ball=ball)

    def unpin(self, ball: int) -> None:
        """Releases a ball, at rest."""
        self._call("unpin", ball=ball)

    def move_pin(self, ball: int, target: ArrayLike) -> None:
        """Glides a pinned ball to a point during the next frame."""
        self._call("move_pin", ball=ball, target=target)

    def throw_pin(self, ball: int) -> None:
        """Releases a ball with the velocity at which it was carried in the last frame."""
        self._call("throw_pin", ball=ball)

    def remove_link(self, link: int) -> None:
        """Removes a link."""
        self._call("remove_link", link=link)

    def set_link_length(self, link: int, length: float) -> None:
        """Changes a link's length at rest."""
        self._call("set_link_length", link=link, length=length)

    def cut_links(self, start: ArrayLike, end: ArrayLike) -> list[int]:
        """Removes the links that cross a segment, and returns their ids."""
        return list(self._call("cut_links", **{"from": start, "to": end}))

    def keep_area(self, ring: Iterable[int]) -> None:
        """Makes a ring of balls keep the area that it encloses now."""
        self._call("keep_area", ring=ring)

    def remove_obstacle(self, obstacle: int) -> None:
        """Removes an obstacle."""
        self._call("remove_obstacle", obstacle=obstacle)

    def set_obstacle_motion(self, obstacle: int, velocity: ArrayLike = (0, 0), spin: float = 0) -> None:
        """Moves an obstacle steadily, so that it pushes balls ahead of it."""
        self._call("set_obstacle_motion", obstacle=obstacle, velocity=velocity, spin=spin)

    def set_obstacle_pose(self, obstacle: int, position: ArrayLike, angle: float = 0) -> None:
        """Puts an obstacle's pivot somewhere else at once."""
        self._call("set_obstacle_pose", obstacle=obstacle, position=position, angle=angle)

    def set_surface_speed(self, obstacle: int, speed: float) -> None:
        """Sets how fast the surface of an obstacle runs, as a belt."""
        self._call("set_surface_speed", obstacle=obstacle, speed=speed)

    def carve(self, obstacle: int, path: ArrayLike, radius: float = 0.5) -> None:
        """Takes all that is within a radius of a path out of a polygon obstacle, which keeps its id."""
        self._call("carve", obstacle=obstacle, path=path, radius=radius)

    def set_touch_events(self, a: str, b: str, on: bool = True) -> None:
        """Sets whether touches between the members of two groups are events, as they begin and end."""
        self._call("set_touch_events", a=a, b=b, on=on)

    def set_groups_collide(self, a: str, b: str, collide: bool) -> None:
        """Sets whether the members of two groups touch."""
        self._call("set_groups_collide", a=a, b=b, collide=collide)

    def set_force(self, force: int, **keys: Any) -> None:
        """Replaces a field."""
        self._call("set_force", force=force, keys=keys)

    def remove_force(self, force: int) -> None:
        """Removes a field."""
        self._call("remove_force", force=force)

    def set_emitter_on(self, emitter: int, on: bool) -> None:
        """Switches an emitter."""
        self._call("set_emitter_on", emitter=emitter, on=on)

    def move_emitter(self, emitter: int, position: ArrayLike, direction: ArrayLike = (0, -1)) -> None:
        """Puts an emitter somewhere else."""
        self._call("move_emitter", emitter=emitter, position=position, direction=direction)
