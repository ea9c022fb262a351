"""All the balls at once, as arrays in order of id."""

import json
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._bridge import Floats, plain, rows
from ._settings import Settings


class Arrays(Settings):
    __slots__ = ()

    def add_balls(
        self,
        positions: ArrayLike,
        radius: ArrayLike = 0.5,
        velocity: ArrayLike = (0, 0),
        mass: ArrayLike | None = None,
        color: str | ArrayLike | None = None,
        **keys: Any,
    ) -> NDArray[np.uint64]:
        """Adds a ball for each row of x and y, and returns their ids.

        `radius`, `velocity`, `mass` and `color` are one value for all, or one for each. A colour is "#rrggbb", or red,
        green and blue from 0 to 255. The other keys of a scene's [[ball]], such as `group` and `pinned`, hold for all.
        """
        flat = rows(positions, "positions", 2)
        count = len(flat) // 2
        masses = np.empty(0, np.float32) if mass is None else rows(mass, "mass", 1, count)
        columns = [flat, rows(velocity, "velocity", 2, count), rows(radius, "radius", 1, count), masses]
        colors = np.empty(0, np.float32)
        if isinstance(color, str):
            keys["color"] = color
        elif color is not None:
            colors = rows(color, "color", 3, count)
        if not ((colors >= 0) & (colors <= 255)).all():
            raise ValueError("`color` must be from 0 to 255")
        shared = json.dumps(plain({**keys, "position": (0, 0)}, ""))
        return self._native.add_balls(shared, columns, colors.astype(np.uint8).tobytes())

    def _read(self, array: str, row: tuple[int, ...], out: Floats | None) -> Floats:
        if out is None:
            return self._native.read(array).reshape(-1, *row)
        is_usable = isinstance(out, np.ndarray) and out.dtype == np.float32 and out.flags.carray
        if not is_usable or out.shape[1:] != row:
            raise ValueError(f"`out` must be a writable float32 array in C order, with rows of the shape {row}")
        self._native.read_into(array, out.reshape(-1))
        return out

    def ids(self) -> NDArray[np.uint64]:
        """The id of each ball. They ascend, and none is ever used again."""
        return self._native.ids()

    def positions(self, out: Floats | None = None) -> Floats:
        """A copy of the centres, of shape (n, 2). Given `out`, it fills that, as the other readers do."""
        return self._read("positions", (2,), out)

    def velocities(self, out: Floats | None = None) -> Floats:
        """The velocities, of shape (n, 2)."""
        return self._read("velocities", (2,), out)

    def radii(self, out: Floats | None = None) -> Floats:
        """The radii."""
        return self._read("radii", (), out)

    def masses(self, out: Floats | None = None) -> Floats:
        """The masses."""
        return self._read("masses", (), out)

    def angles(self, out: Floats | None = None) -> Floats:
        """How far each ball has turned, in radians anticlockwise."""
        return self._read("angles", (), out)

    def spin_rates(self, out: Floats | None = None) -> Floats:
        """How fast each ball turns, in radians a second."""
        return self._read("spins", (), out)

    def pressures(self, out: Floats | None = None) -> Floats:
        """An estimate of how hard each ball is squeezed."""
        return self._read("pressures", (), out)

    def colors(self) -> NDArray[np.uint8]:
        """Red, green and blue, of shape (n, 3)."""
        return self._read("colors", (3,), None).astype(np.uint8)

    def _write(self, array: str, values: ArrayLike, width: int) -> None:
        self._native.write(array, rows(values, array, width, self.ball_count), self._threads)

    def set_positions(self, positions: ArrayLike) -> None:
        """Puts every ball somewhere else at once, as if it were born there."""
        self._write("positions", positions, 2)

    def set_velocities(self, velocities: ArrayLike) -> None:
        """Sets every free ball's velocity, from one for all or one for each."""
        self._write("velocities", velocities, 2)

    def set_colors(self, colors: ArrayLike) -> None:
        """Sets every ball's red, green and blue, from 0 to 255."""
        self._write("colors", colors, 3)

    def apply_forces(self, forces: ArrayLike) -> None:
        """Pushes every ball throughout the next frame."""
        self._write("forces", forces, 2)
