"""Times Jostle and pymunk on one thread, on a pile of 5,000 balls. It needs pymunk."""

import itertools
import time

import numpy as np
import pymunk
from numpy.typing import NDArray

from jostle import Simulation

FRAMES = 300
WIDTH = 110.2
HEIGHT = 90.0


def with_jostle(positions: NDArray[np.float64]) -> NDArray[np.float32]:
    pile = Simulation()
    pile.threads = 1
    pile.gravity = (0, -20)
    pile.container = {"box": {"min": (0, 0), "max": (WIDTH, HEIGHT)}}
    pile.add_balls(positions)
    pile.step(FRAMES)
    return pile.positions()


def with_pymunk(positions: NDArray[np.float64]) -> NDArray[np.float32]:
    space = pymunk.Space()
    space.gravity = (0, -20)
    corners = [(-5.0, HEIGHT), (-5.0, -5.0), (WIDTH + 5, -5.0), (WIDTH + 5, HEIGHT)]
    space.add(*(pymunk.Segment(space.static_body, a, b, 5) for a, b in itertools.pairwise(corners)))
    bodies = [pymunk.Body(1, float("inf")) for _ in positions]
    for body, (x, y) in zip(bodies, positions, strict=True):
        body.position = (x, y)
        space.add(body, pymunk.Circle(body, 0.5))
    for _ in range(FRAMES):
        space.step(1 / 60)
    return np.array([tuple(body.position) for body in bodies], np.float32)


def main() -> None:
    lattice = 0.6 + 1.1 * np.mgrid[:100, :50].reshape(2, -1).T
    positions = lattice + np.random.default_rng(1).uniform(-0.04, 0.04, lattice.shape)
    for name, solver in [("Jostle", with_jostle), ("pymunk", with_pymunk)]:
        start = time.perf_counter()
        end = solver(positions)
        milliseconds = 1e3 * (time.perf_counter() - start) / FRAMES
        judge = Simulation()
        judge.add_balls(end)
        _, mean, worst = judge.overlap()
        print(f"{name}: {milliseconds:.2f} ms a frame; overlap {mean:.2%} on average, {worst:.1%} at worst")


if __name__ == "__main__":
    main()
