"""A simulation: loading, stepping, copying and drawing."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from types import MemberDescriptorType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Arrays
from ._bridge import Bridge, whole
from ._builders import Builders
from ._records import Picture, RayHit, Target

if TYPE_CHECKING:
    from typing_extensions import Self

# Browsers show a frame with a shorter delay, in seconds, for much longer.
SHORTEST_DELAY = 0.02


def scene_names() -> list[str]:
    """The names of the built-in scenes."""
    return _native.scene_names()


def scene_text(name: str) -> str:
    """The TOML of a built-in scene, to start from."""
    return _native.scene_text(name)


def print_progress(done: int, frames: int) -> None:
    print(f"\rframe {done} of {frames}", end="\n" if done == frames else "", file=sys.stderr, flush=True)


def added_attributes(simulation: Bridge) -> dict[str, Any]:
    """Those of a subclass, in its `__dict__` or in its slots."""
    members = [member for kind in type(simulation).__mro__ if kind is not Bridge for member in vars(kind).values()]
    slots = [member.__name__ for member in members if isinstance(member, MemberDescriptorType)]
    filled = {name: getattr(simulation, name) for name in slots if hasattr(simulation, name)}
    return {**filled, **getattr(simulation, "__dict__", {})}


class Simulation(Arrays, Builders):
    """Balls, links, obstacles and forces, with the emitters, drains and events that drive them.

    A call that raises ValueError has changed nothing. It pickles and copies, and the copy goes on bit for bit.
    Calls from several threads take turns.
    """

    __slots__ = ()

    def __init__(self) -> None:
        """An empty, open world with gravity (0, -9.81) at 60 frames a second. y points up."""
        self._native = _native.Native()
        self._threads = _native.core_count()

    @classmethod
    def _holding(cls, native: _native.Native) -> Self:
        simulation = cls()
        simulation._native = native
        for warning in native.call("warnings"):
            warnings.warn(warning, stacklevel=3)
        return simulation

    @classmethod
    def load(cls, path_or_name: str | PathLike[str]) -> Self:
        """Loads a built-in scene, a .toml scene or a .jostle snapshot. A built-in name wins over a file."""
        path = Path(path_or_name)
        is_name = path_or_name in scene_names() or not (path.suffix or path.exists())
        return cls._holding(_native.Native.built_in(str(path)) if is_name else _native.Native.load(path))

    @classmethod
    def from_toml(cls, text: str) -> Self:
        """Loads a scene from its text."""
        return cls._holding(_native.Native.from_toml(text))

    @classmethod
    def from_snapshot(cls, data: bytes | bytearray | memoryview) -> Self:
        """Resumes the bytes of a .jostle file."""
        return cls._holding(_native.Native.from_snapshot(bytes(memoryview(data))))

    def to_snapshot(self) -> bytes:
        """The bytes of a .jostle file."""
        return self._native.to_snapshot()

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a snapshot, whole or not at all."""
        self._native.save(path)

    @property
    def threads(self) -> int:
        """How many threads a step may use. At first it is one for each core. Results do not depend on it."""
        return self._threads

    @threads.setter
    def threads(self, count: int) -> None:
        _native.check_threads(whole(count, "threads"))
        self._threads = int(count)

    def step(self, frames: int = 1, progress: bool | Callable[[int, int], object] = False) -> None:
        """Advances by some frames. Other threads run meanwhile, and Ctrl-C stops it between two frames.

        With progress=True it counts on standard error. A function is called with the frames done and their total.
        """
        frames = whole(frames, "frames")
        report = print_progress if progress is True else progress
        done = 0
        while done < frames:
            done += self._native.step_some(frames - done, self._threads)
            if report:
                report(done, frames)

    def cast_ray(
        self, start: ArrayLike, end: ArrayLike, ignore: Iterable[Target] = (), ignore_groups: Iterable[str] = ()
    ) -> RayHit | None:
        """The first ball, body, wall or solid link on the way. A target with no id ignores all of its kind."""
        hit: RayHit | None = self._native.call("cast_ray", start, end, ignore, ignore_groups)
        return hit

    def render(self, width: int = 640, height: int = 360) -> NDArray[np.uint8]:
        """The frame as red, green and blue, of shape (height, width, 3)."""
        size = whole(width, "width"), whole(height, "height")
        return self._native.draw(size, self._threads).reshape(height, width, 3)

    def picture(self, width: int = 640, height: int = 360) -> Picture:
        """The frame as a PNG."""
        return Picture(_native.encode_png([self.render(width, height).tobytes()], (width, height), 0))

    def animate(self, frames: int = 180, every: int = 3, width: int = 480, height: int = 270) -> Picture:
        """Steps some frames, and returns every nth as an animated PNG that plays in simulated time."""
        every = max(whole(every, "every"), int(np.ceil(SHORTEST_DELAY * self.frame_rate)))
        frames = whole(frames, "frames")
        pictures = [self.render(width, height).tobytes()]
        for done in range(0, frames, every):
            self.step(min(every, frames - done))
            pictures.append(self.render(width, height).tobytes())
        milliseconds = min(round(1000 * every / self.frame_rate), 65535)
        return Picture(_native.encode_png(pictures, (width, height), milliseconds))

    def __getstate__(self) -> tuple[Any, ...]:
        state = self.to_snapshot(), self._threads, self.broadphase
        attributes = added_attributes(self)
        return (*state, attributes) if attributes else state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        snapshot, self._threads, broadphase, *attributes = state
        self._native = _native.Native.from_snapshot(snapshot)
        self.broadphase = broadphase
        for name, value in dict(*attributes).items():
            object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        return f"<Simulation of {self.ball_count} balls and {self.link_count} links at frame {self.frame}>"

    def _repr_png_(self) -> bytes:
        return self.picture().png
