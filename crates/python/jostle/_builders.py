"""Adding things. The keywords are the keys of the scene table with the same name, and None leaves one out."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NoReturn

from numpy.typing import ArrayLike

from ._calls import Calls
from ._records import Assembly, Body

LinkKind = Literal["string", "rod", "spring"]
Table = Mapping[str, Any]
End = Assembly | Body | int | str


def keys_of(arguments: Table, **renamed: str) -> dict[str, Any]:
    """The keys of a table, from a method's `locals()`. Misspelt ones go along, so that the refusal can suggest others."""
    keys = {renamed.get(name, name): value for name, value in arguments.items() if value is not None}
    del keys["self"], keys["misspelt"]
    keys.update(arguments["misspelt"])
    return keys


class Builders(Calls):
    __slots__ = ()

    def _add(self, kind: str, keys: Table) -> int:
        added: int = self._native.call("add", kind, keys)
        return added

    def _build(self, kind: str, keys: Table) -> Assembly:
        balls, links = self._native.call("build", kind, keys)
        return Assembly(range(*balls), range(*links))

    def _ball_of(self, end: End) -> int | str:
        """A ball that stands for it."""
        if isinstance(end, Assembly):
            return end.balls.start
        return self.body_balls(end.id)[0] if isinstance(end, Body) else end

    def add_ball(
        self,
        position: ArrayLike,
        *,
        radius: float | None = None,
        mass: float | None = None,
        velocity: ArrayLike | None = None,
        angle: float | None = None,
        collides: bool | None = None,
        color: str | None = None,
        fixed_to: int | str | None = None,
        group: str | None = None,
        motor: Table | None = None,
        pinned: bool | None = None,
        spin: float | None = None,
        tag: int | None = None,
        name: str | None = None,
        **misspelt: NoReturn,
    ) -> int:
        """Adds a ball, and returns its id."""
        return self._add("ball", keys_of(locals()))

    def add_link(
        self,
        a: int,
        b: int,
        kind: LinkKind = "string",
        *,
        damping: float | None = None,
        length: float | None = None,
        solid: bool | None = None,
        stiffness: float | None = None,
        tear_force: float | None = None,
        tear_strain: float | None = None,
        name: str | None = None,
        **misspelt: NoReturn,
    ) -> int:
        """Joins two balls, and returns the link's id."""
        keys = keys_of(locals())
        keys["ends"] = keys.pop("a", None), keys.pop("b", None)
        return self._add("link", keys)

    def add_fill(
        self,
        *,
        box: Table | None = None,
        circle: Table | None = None,
        stroke: Table | None = None,
        points: ArrayLike | None = None,
        radius: ArrayLike | Table | None = None,
        density: float | None = None,
        velocity: ArrayLike | None = None,
        color: str | Iterable[str] | None = None,
        count: int | None = None,
        gap: float | None = None,
        gives_way: bool | None = None,
        gradient: Iterable[str] | None = None,
        group: str | None = None,
        holes: Iterable[Table] | None = None,
        jitter: float | None = None,
        lattice: Literal["hexagonal", "square"] | None = None,
        scatter: float | None = None,
        seed: int | None = None,
        name: str | None = None,
        **misspelt: NoReturn,
    ) -> Assembly:
        """Packs a region with balls: add_fill(box={"min": (0, 0), "max": (9, 5)}, radius=0.4)."""
        return self._build("fill", keys_of(locals()))

    def add_rope(
        self,
        start: ArrayLike,
        end: ArrayLike,
        *,
        radius: float | None = None,
        mass: float | None = None,
        collides: bool | None = None,
        color: str | None = None,
        damping: float | None = None,
        group: str | None = None,
        kind: LinkKind | None = None,
        length: float | None = None,
        links: int | None = None,
        pin_from: bool | None = None,
        pin_to: bool | None = None,
        solid: bool | None = None,
        stiffness: float | None = None,
        tear_force: float | None = None,
        tear_strain: float | None = None,
        name: str | None = None,
        **misspelt: NoReturn,
    ) -> Assembly:
        """Adds a rope between two points, or the ids of balls to tie it to. `pin_from` and `pin_to` pin a point."""
        return self._build("rope", keys_of(locals(), start="from", end="to"))

    def add_cloth(
        self,
        *,
        box: Table | None = None,
        columns: int | None = None,
        rows: int | None = None,
        radius: float | None = None,
        mass: float | None = None,
        collides: bool | None = None,
        color: str | None = None,
        damping: float | None = None,
        group: str | None = None,
        kind: LinkKind | None = None,
        pin_every: int | None = None,
        solid: bool | None = None,
        stiffness: float | None = None,
        tear_force: float | None = None,
        tear_strain: float | None = None,
        name: str | None = None,
        **misspelt: NoReturn,
    ) -> Assembly:
        """Adds a mesh over a `box`, with so many `columns` and `rows`."""
        return self._build("cloth", keys_of(locals()))

    def add_web(
        self,
        *,
        circle: Table | None = None,
        radius: float | None = None,
        mass: float | None = None,
        collides: bool | None = None,
        color: str | None = None,
        damping: float | None = None,
        group: str | None = None,
        kind: LinkKind | None = None,
        solid: bool | None = None,
        spokes: int | None = None,
        stiffness: float | None = None,
        tear_force: float | None = None,
        tear_strain: float | None = None,
        turns: int | None = None,
        name: str | None = None,
        **misspelt: NoReturn,
    ) -> Assembly:
        """Adds a spider's web over a `circle`."""
        return self._build("web", keys_of(locals()))

    def add_blob(
        self,
        *,
        circle: Table | None = None,
        radius: float | None = None,
        mass: float | None = None,
        velocity: ArrayLike | None = None,
        collides: bool | None = None,
        color: str | None = None,
        count: int | None = None,
        damping: float | None = None,
        group: str | None = None,
        solid: bool | None = None,
        stiffness: float | None = None,
        tear_force: float | None = None,
        tear_strain: float | None = None,
        name: str | None = None,
        **misspelt: NoReturn,
    ) -> Assembly:
        """Adds a soft body over a `circle`: add_blob(circle={"center": (0, 9), "radius": 4})."""
        return self._build("blob", keys_of(locals()))

    def add_polygon(
        self,
        corners: ArrayLike,
        *,
        density: float | None = None,
        velocity: ArrayLike | None = None,
        color: str | None = None,
        group: str | None = None,
        spin: float | None = None,
        turns: bool | None = None,
        name: str | None = None,
        **misspelt: NoReturn,
    ) -> Assembly:
        """Adds a rigid body. `body_of` any of its balls is its id."""
        return self._build("polygon", keys_of(locals()))

    def add_joint(
        self,
        kind: Literal["hinge", "slider", "wheel", "weld"],
        first: End,
        second: End | None = None,
        *,
        at: ArrayLike,
        axis: ArrayLike | None = None,
        limits: ArrayLike | None = None,
        motor: Table | None = None,
        offset: float | None = None,
        spring: Table | None = None,
        tear_force: float | None = None,
        name: str | None = None,
        **misspelt: NoReturn,
    ) -> int:
        """Joins two things at a point, or one to the world, and returns the joint's id.

        An end is what `add_polygon` or `body` returned, the id of a ball, or a name. A bare number is never a body's id.
        """
        keys = keys_of(locals())
        keys["ends"] = [self._ball_of(keys.pop(end)) for end in ("first", "second") if end in keys]
        return self._add("joint", keys)

    def fix_ball(self, ball: int, to: End) -> int:
        """Makes a ball part of a body, or makes a body of two balls. Returns the body. `to` is as for `add_joint`."""
        return int(self._native.call("fix_ball", ball, self._ball_of(to)))

    def add_obstacle(
        self,
        *,
        circle: Table | None = None,
        polyline: ArrayLike | None = None,
        polygon: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
        color: str | None = None,
        friction: float | None = None,
        group: str | None = None,
        holes: Iterable[Table] | None = None,
        kick: float | None = None,
        one_way: ArrayLike | None = None,
        pivot: ArrayLike | None = None,
        restitution: float | None = None,
        sensor: bool | None = None,
        spin: float | None = None,
        surface_speed: float | None = None,
        name: str | None = None,
        **misspelt: NoReturn,
    ) -> int:
        """Adds a `polyline`, a `polygon` or a `circle` that moves as it is told, and returns its id."""
        return self._add("obstacle", keys_of(locals()))

    def add_group(
        self,
        name: str,
        *,
        drag: float | None = None,
        friction: float | None = None,
        gravity_scale: float | None = None,
        ignores: Iterable[str] | None = None,
        liquid: Table | None = None,
        restitution: float | None = None,
        rolling_friction: float | None = None,
        spins: bool | None = None,
        touch_events: Iterable[str] | None = None,
        **misspelt: NoReturn,
    ) -> None:
        """Adds a material, a filter for contacts, or with liquid={"viscosity": 0} a liquid."""
        self._add("group", keys_of(locals()))

    def add_force(
        self,
        *,
        attract: Table | None = None,
        shake: Table | None = None,
        vortex: Table | None = None,
        wind: Table | None = None,
        name: str | None = None,
        **misspelt: NoReturn,
    ) -> int:
        """Adds one field, and returns its id."""
        return self._add("force", keys_of(locals()))

    def set_force(
        self,
        force: int,
        *,
        attract: Table | None = None,
        shake: Table | None = None,
        vortex: Table | None = None,
        wind: Table | None = None,
        **misspelt: NoReturn,
    ) -> None:
        """Replaces a field."""
        keys = keys_of(locals())
        self._native.call("set_force", keys.pop("force", None), keys)

    def add_emitter(
        self,
        position: ArrayLike,
        rate: float,
        *,
        radius: ArrayLike | Table | None = None,
        density: float | None = None,
        color: str | Iterable[str] | None = None,
        direction: ArrayLike | None = None,
        gradient: Iterable[str] | None = None,
        group: str | None = None,
        on: bool | None = None,
        seed: int | None = None,
        speed: float | None = None,
        spread: float | None = None,
        total: int | None = None,
        width: float | None = None,
        name: str | None = None,
        **misspelt: NoReturn,
    ) -> int:
        """Adds a source of so many balls a second, and returns its id."""
        return self._add("emitter", keys_of(locals()))

    def add_drain(
        self,
        *,
        box: Table | None = None,
        circle: Table | None = None,
        name: str | None = None,
        **misspelt: NoReturn,
    ) -> int:
        """Adds a `box` or a `circle` that removes and counts balls, and returns its id."""
        return self._add("drain", keys_of(locals()))

    def schedule(
        self,
        time: float,
        *,
        gravity: ArrayLike | None = None,
        move: Table | None = None,
        remove: int | str | None = None,
        start: int | str | None = None,
        stop: int | str | None = None,
        unpin: int | str | None = None,
        name: str | None = None,
        **misspelt: NoReturn,
    ) -> None:
        """Makes a change at a simulated time, as an [[event]] does."""
        self._add("event", keys_of(locals()))

    def set_view(
        self,
        *,
        background: str | None = None,
        camera: Table | None = None,
        color_by: Literal["own", "speed", "pressure", "strain", "spin"] | None = None,
        color_max: float | None = None,
        palette: Literal["viridis", "plasma", "inferno", "magma", "cividis"] | None = None,
        **misspelt: NoReturn,
    ) -> None:
        """Sets how it is drawn."""
        self._add("view", keys_of(locals()))
