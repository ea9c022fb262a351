"""All the balls or bodies at once, as arrays in order of id."""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._bridge import color_rows, rows
from ._calls import Calls
from ._records import Floats, Ids


class Arrays(Calls):
    __slots__ = ()

    def add_balls(
        self,
        positions: ArrayLike,
        radius: ArrayLike = 0.5,
        velocity: ArrayLike = (0, 0),
        mass: ArrayLike | None = None,
        color: str | ArrayLike | None = None,
        *,
        group: str | None = None,
        pinned: bool | None = None,
        collides: bool | None = None,
        angle: float | None = None,
        spin: float | None = None,
        tag: int | None = None,
        **misspelt: NoReturn,
    ) -> Ids:
        """Adds a ball for each row of x and y, and returns their ids.

        `radius`, `velocity`, `mass` and `color` are one value for all, or one for each. A colour is "#rrggbb", or red,
        green and blue as for `set_colors`. The other keywords hold for all.
        """
        flat = rows(positions, "positions", 2)
        count = len(flat) // 2
        masses = np.empty(0, np.float32) if mass is None else rows(mass, "mass", 1, count)
        columns = [flat, rows(velocity, "velocity", 2, count), rows(radius, "radius", 1, count), masses]
        keys: dict[str, Any] = {"group": group, "pinned": pinned, "collides": collides, "angle": angle, "spin": spin}
        keys.update(misspelt, tag=tag, position=(0, 0))
        colors = b""
        if isinstance(color, str):
            keys["color"] = color
        elif color is not None:
            colors = color_rows(color, "color", count).astype(np.uint8).tobytes()
        return self._native.add_balls(keys, columns, colors)

    def _read(self, array: str, row: tuple[int, ...], out: Floats | None) -> Floats:
        if out is None:
            return self._native.read(array).reshape(-1, *row)
        is_usable = isinstance(out, np.ndarray) and out.dtype == np.float32 and out.flags.writeable
        if not is_usable or out.shape[1:] != row:
            raise ValueError(f"`out` must be a writable float32 array, with rows of the shape {row}")
        packed = np.require(out, requirements=["C_CONTIGUOUS", "ALIGNED"])
        self._native.read_into(array, packed.reshape(-1))
        if packed is not out:
            out[...] = packed
        return out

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

    def poses(self, out: Floats | None = None) -> Floats:
        """x, y and the angle of each body, of shape (n, 3), in order of `body_ids`."""
        return self._read("poses", (3,), out)

    def body_outline(self, body: int) -> Floats:
        """The corners of a body where it is now, of shape (n, 2)."""
        return np.array(self._native.call("body_outline", body), np.float32).reshape(-1, 2)

    def _write(self, array: str, values: ArrayLike, width: int) -> None:
        self._native.write(array, rows(values, array, width, self.ball_count), self._threads)

    def set_positions(self, positions: ArrayLike) -> None:
        """Puts every ball somewhere else at once, as if it were born there."""
        self._write("positions", positions, 2)

    def set_velocities(self, velocities: ArrayLike) -> None:
        """Sets every free ball's velocity, from one for all or one for each."""
        self._write("velocities", velocities, 2)

    def set_colors(self, colors: ArrayLike) -> None:
        """Sets every ball's red, green and blue, from 0 to 255. If none is over 1, and they are not uint8, 1 is full."""
        self._native.write("colors", color_rows(colors, "colors", self.ball_count), self._threads)

    def apply_forces(self, forces: ArrayLike) -> None:
        """Pushes every ball throughout the next frame."""
        self._write("forces", forces, 2)
