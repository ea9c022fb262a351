"""Carries calls and arrays to the native part, and its answers back."""

import json
import math
import operator
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Native
from ._records import Assembly, Target

Floats = NDArray[np.float32]


def plain(value: Any, key: str) -> Any:
    """The value in the types that JSON has."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"`{key}` must be a finite number, not {value}")
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {name: plain(item, name) for name, item in value.items()}
    if isinstance(value, Iterable):
        return [plain(item, key) for item in value]
    raise ValueError(f"`{key}` cannot be a {type(value).__name__}; give a number, a string or a list")


def frozen(value: Any) -> Any:
    """An answer with tuples for its lists, and its targets as such."""
    if isinstance(value, list):
        return tuple(map(frozen, value))
    if isinstance(value, dict):
        return {key: Target(**item) if key == "target" else frozen(item) for key, item in value.items()}
    return value


def whole(value: int, key: str) -> int:
    """Accepts a whole number, zero or more."""
    try:
        number = operator.index(value)
    except TypeError:
        number = -1
    if not 0 <= number < 2**63:
        raise ValueError(f"`{key}` must be a whole number, zero or more, not {value!r}")
    return number


def floats(values: ArrayLike, key: str) -> Floats:
    """Any array-like as 32-bit floats. A number too large for one becomes infinite, and is refused as that."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"it holds {array.dtype}")
        with np.errstate(over="ignore"):
            return np.asarray(array, np.float32, order="C")
    except (TypeError, ValueError, OverflowError) as cause:
        raise ValueError(f"`{key}` must be an array of real numbers: {cause}") from None


def rows(values: ArrayLike, key: str, width: int, count: int | None = None) -> Floats:
    """A flat array from one with a row for each ball. Given their count, one row stands for all."""
    array = floats(values, key)
    row = (width,) if width > 1 else ()
    if count is not None and array.shape == row:
        return np.tile(array.reshape(-1), count)
    has_rows = array.ndim == len(row) + 1 and array.shape[1:] == row
    if not (has_rows or array.shape == (0,)) or count not in (None, len(array)):
        wanted = ", ".join(map(str, ["n" if count is None else count, *row]))
        raise ValueError(f"`{key}` has the shape {array.shape}; give one of ({wanted})")
    return array.reshape(-1)


class Bridge:
    """The native simulation, and the ways to talk to it."""

    __slots__ = ("__weakref__", "_native", "_threads")
    _native: Native
    _threads: int

    def _call(self, name: str, /, **arguments: Any) -> Any:
        return frozen(json.loads(self._native.call(name, json.dumps(plain(arguments, "")))))

    def _add(self, kind: str, keys: Mapping[str, Any]) -> Any:
        return self._call("add", kind=kind, keys=keys)

    def _build(self, kind: str, keys: Mapping[str, Any]) -> Assembly:
        used = self._add(kind, keys)
        return Assembly(range(*used["balls"]), range(*used["links"]))
