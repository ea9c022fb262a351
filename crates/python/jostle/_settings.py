"""What applies to the whole world, and what it counts."""

from typing import Any, Generic, Literal, TypeVar

from . import _native
from ._bridge import Bridge, whole
from ._records import Point

T = TypeVar("T")


class Reading(Generic[T]):
    """An attribute that can only be read."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, simulation: Bridge | None, owner: type) -> T:
        value: Any = self if simulation is None else simulation._call("status")[self.name]
        found: T = value
        return found


class Setting(Reading[T]):
    """A key of a scene's [world]."""

    def __set__(self, simulation: Bridge, value: T) -> None:
        if value is None:
            raise ValueError(f"`{self.name}` cannot be None")
        simulation._add("world", {self.name: value})


class Settings(Bridge):
    __slots__ = ()

    gravity = Setting[Point]("The acceleration of every free ball.")
    frame_rate = Setting[float]("Frames per simulated second.")
    substeps = Setting[int | Literal["auto"]]('"auto", or a number that is used exactly.')
    drag = Setting[float]("Speed decays as exp(-drag × time).")
    friction = Setting[float]("The Coulomb coefficient of whatever has none of its own.")
    restitution = Setting[float]("The ratio of the speeds after and before a bounce.")
    spins = Setting[bool]("Whether balls turn, unless their group says otherwise.")
    rolling_friction = Setting[float]("The most torque that resists rolling, as a share of radius × load.")
    sleep = Setting[bool]("Whether what is at rest may stop costing time.")
    growth_time = Setting[float]("The seconds in which a ball that has no room grows by its radius.")

    frame = Reading[int]("Frames stepped so far.")
    time = Reading[float]("Simulated seconds so far.")
    ball_count = Reading[int]("How many balls there are.")
    link_count = Reading[int]("How many links there are.")
    body_count = Reading[int]("How many rigid bodies there are.")
    joint_count = Reading[int]("How many joints there are.")
    substeps_used = Reading[int]("How many substeps the last frame took.")

    @property
    def threads(self) -> int:
        """How many threads a step may use. At first it is one for each core. Results do not depend on it."""
        return self._threads

    @threads.setter
    def threads(self, count: int) -> None:
        _native.check_threads(whole(count, "threads"))
        self._threads = int(count)

    @property
    def container(self) -> dict[str, Any] | None:
        """The wall around the world: {"box": {"min": …, "max": …}}, {"circle": {"center": …, "radius": …}} or None."""
        region: dict[str, Any] | None = self._call("status")["container"]
        return region

    @container.setter
    def container(self, region: dict[str, Any] | None) -> None:
        if region is None:
            self._call("remove_container")
        else:
            self._add("container", region)

    @property
    def impact_threshold(self) -> float | None:
        """Impacts at this closing speed or more are reported as events. With None, at first, none is."""
        speed: float | None = self._call("status")["impact_threshold"]
        return speed

    @impact_threshold.setter
    def impact_threshold(self, speed: float | None) -> None:
        self._call("set_impact_threshold", speed=speed)

    @property
    def broadphase(self) -> Literal["grid", "naive"]:
        """How contacts are found."""
        name: Literal["grid", "naive"] = self._call("status")["broadphase"]
        return name

    @broadphase.setter
    def broadphase(self, name: Literal["grid", "naive"]) -> None:
        self._call("set_broadphase", broadphase=name)

    def set_view(self, **keys: Any) -> None:
        """Sets how it is drawn, with the keys of a scene's [view], such as color_by="speed"."""
        self._add("view", keys)
