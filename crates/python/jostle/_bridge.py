"""Carries calls and arrays to the native part."""

import operator
import os
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._records import Floats

T = TypeVar("T")

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_native.before_fork,
        after_in_parent=_native.after_fork_in_parent,
        after_in_child=_native.after_fork_in_child,
    )


class Bridge:
    """The native simulation, and how many threads it may use."""

    __slots__ = ("__weakref__", "_native", "_threads")
    _native: _native.Native
    _threads: int


class Reading(Generic[T]):
    """An attribute that can only be read."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, simulation: Bridge | None, owner: type) -> T:
        value: Any = self if simulation is None else simulation._native.call(self.name)
        found: T = value
        return found


class Setting(Reading[T]):
    """An attribute that can be set too."""

    def __set__(self, simulation: Bridge, value: T) -> None:
        simulation._native.call(f"set_{self.name}", value)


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
    parts = values if isinstance(values, list | tuple) else [values]
    if any(map(np.ma.is_masked, parts)):
        raise ValueError(f"`{key}` has masked values; fill them, or leave their rows out with np.ma.compress_rows")
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"it holds {array.dtype}")
        with np.errstate(over="ignore"):
            return np.require(array, np.float32, ["C_CONTIGUOUS", "ALIGNED"])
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


def color_rows(values: ArrayLike, key: str, count: int) -> Floats:
    """Red, green and blue from 0 to 255. If none is over 1 they are shares, unless they come as bytes."""
    colors = rows(values, key, 3, count)
    if not ((colors >= 0) & (colors <= 255)).all():
        raise ValueError(f"`{key}` must be from 0 to 255, or all from 0 to 1")
    are_shares = (colors <= 1).all() and np.asarray(values).dtype != np.uint8
    return np.round(colors * np.float32(255)) if are_shares else colors
