"""Times the calls of a game's loop, beside pymunk's. It needs pymunk."""

import timeit
from collections.abc import Callable

import pymunk

from jostle import Simulation

world = Simulation()
ball = world.add_ball((0, 0))
space = pymunk.Space()
body = pymunk.Body(1, 1)


def microseconds(call: Callable[[], object]) -> float:
    return 1e6 * min(timeit.repeat(call, number=2000, repeat=7)) / 2000


def add_and_remove_in_pymunk() -> None:
    other = pymunk.Body(1, 1)
    other.position = (5, 5)
    circle = pymunk.Circle(other, 0.5)
    space.add(other, circle)
    space.remove(other, circle)


RACES: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
    "push": (lambda: world.apply_force(ball, (1.0, 2.0)), lambda: body.apply_force_at_local_point((1.0, 2.0))),
    "set a velocity": (lambda: world.set_velocity(ball, (1.0, 0.0)), lambda: setattr(body, "velocity", (1.0, 0.0))),
    "read a ball": (lambda: world.ball(ball), lambda: (body.position, body.velocity, body.angle)),
    "read a setting": (lambda: world.frame, lambda: space.current_time_step),
    "add and remove": (lambda: world.remove_ball(world.add_ball((5, 5), radius=0.5)), add_and_remove_in_pymunk),
}

if __name__ == "__main__":
    for name, (ours, theirs) in RACES.items():
        print(f"{name}: {microseconds(ours):.2f} µs, and {microseconds(theirs):.2f} in pymunk")
