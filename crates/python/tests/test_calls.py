import copy
import dataclasses
import inspect
import json
import os
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pytest

from jostle import Simulation, Target

ROOT = Path(__file__).parents[3]


class Game(Simulation):
    __slots__ = ("__lives", "unset")

    def __init__(self):
        super().__init__()
        self.__lives = 3

    def lives(self):
        return self.__lives


class Level(Game):
    pass


@pytest.fixture(scope="module")
def busy():
    """A world in whose last frame there was every kind of thing, and many impacts."""
    world = Simulation()
    world.container = {"box": {"min": (0, 0), "max": (30, 30)}}
    world.impact_threshold = 0.1
    world.set_touch_events("default", "default")
    world.add_obstacle(polyline=[(0, 2), (30, 2)], sensor=True)
    world.add_obstacle(circle={"center": (5, 0), "radius": 2})
    world.add_fill(box={"min": (0, 3), "max": (20, 9)}, scatter=5)
    world.remove_link(world.add_rope((22, 20), (28, 20), pin_from=True).links[2])
    world.add_rope((2, 25), (9, 25), pin_from=True, tear_force=1)
    crate = world.add_polygon([(22, 3), (26, 3), (26, 6), (22, 6)])
    world.add_joint("hinge", crate, at=(22, 3), tear_force=40)
    return world


def test_a_subclass_keeps_its_attributes():
    level = Level()
    level.score, level.time = [1], "noon"
    level.add_ball((0, 0))
    for twin in (copy.copy(level), copy.deepcopy(level), pickle.loads(pickle.dumps(level))):
        assert (type(twin), twin.lives(), twin.score, twin.time, twin.ball_count) == (Level, 3, [1], "noon", 1)
        assert not hasattr(twin, "unset")


def test_a_released_pickle_opens():
    world = Simulation.__new__(Simulation)
    world.__setstate__(((ROOT / "tests/fixtures/v2.jostle").read_bytes(), 3, "naive"))
    assert (world.threads, world.broadphase) == (3, "naive") and world.ball_count > 0


def test_the_keywords_are_the_keys_of_the_scene():
    command = os.environ.get("JOSTLE", ROOT / "target/debug/jostle")
    tables = json.loads(subprocess.check_output([command, "schema"]))["definitions"]
    methods = {f"add_{kind.lower()}": kind for kind in tables if hasattr(Simulation, f"add_{kind.lower()}")}
    methods |= {"schedule": "Event", "set_view": "View"}
    assert len(methods) == 16
    for method, kind in methods.items():
        keywords = set(inspect.signature(getattr(Simulation, method)).parameters)
        renamed = {"a", "b", "first", "second", "ends", "start", "end", "from", "to"}
        assert keywords ^ set(tables[kind]["properties"]) <= {"self", "misspelt", "repeat", *renamed}, method


def test_records_are_as_their_classes_would_make_them(busy):
    world = copy.copy(busy)
    records = [world.joint(0), world.body(0), world.link(0), *world.obstacles(), world.cast_ray((5, 29), (5, 0))]
    for _ in range(90):
        world.step()
        records += [*world.events(), *world.contacts_of(0), world.ball(0)]
    examples = {type(record): record for record in records}
    assert len(examples) == 12
    for record in examples.values():
        twin = dataclasses.replace(record)
        assert vars(twin) == vars(record) and hash(twin) == hash(record)


def test_links_and_contacts_as_arrays(busy):
    world = copy.copy(busy)
    world.step(300)
    links = world.links()
    assert world.link_ids().tolist() == [link.id for link in links]
    assert world.link_ends().tolist() == [list(link.ends) for link in links]
    assert world.tensions().tolist() == [link.tension for link in links]
    pairs, forces = world.contact_pairs()
    assert len(pairs) > 150
    for (a, b), force in zip(pairs, forces, strict=True):
        assert force in [contact.force for contact in world.contacts_of(a) if contact.target == Target("ball", b)]
    assert Simulation().link_ends().shape == Simulation().contact_pairs()[0].shape == (0, 2)


def test_events_as_arrays(busy):
    world = copy.copy(busy)
    seen = set()
    for _ in range(90):
        world.step()
        events = world.events()
        for kind in {event.kind for event in events} | {"impact"}:
            arrays = world.event_arrays(kind)
            chosen = [event for event in events if event.kind == kind]
            assert arrays.balls.shape == arrays.points.shape == (len(chosen), 2)
            for row, event in enumerate(chosen):
                seen.add(kind)
                if kind == "tear":
                    assert (arrays.links[row], tuple(arrays.balls[row])) == (event.link, event.ends)
                elif kind == "joint_tear":
                    assert (arrays.joints[row], *arrays.bodies[row]) == (event.joint, 0, -1)
                elif kind in ("enter", "leave"):
                    assert (arrays.balls[row, 0], arrays.obstacles[row]) == (event.ball, event.sensor)
                else:
                    ids = {"ball": arrays.balls[row, 1], "obstacle": arrays.obstacles[row], "link": arrays.links[row]}
                    targets = [Target(*target) for target in ids.items() if target[1] >= 0] or [Target("container")]
                    assert (arrays.balls[row, 0], targets) == (event.ball, [event.target])
                if kind == "impact":
                    assert (arrays.impulses[row], tuple(arrays.normals[row])) == (event.impulse, event.normal)
    assert len(seen) == 7


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ((1, 0.5, 0), (255, 128, 0)),
        ((1, 0, 0), (255, 0, 0)),
        (np.uint8([1, 0, 0]), (1, 0, 0)),
        ((9.5, 1, 0), (9, 1, 0)),
    ],
)
def test_colours_may_be_shares(given, kept):
    world = Simulation()
    world.add_balls([(0, 0)], color=given)
    assert tuple(world.colors()[0]) == kept
    world.set_colors((7, 7, 7))
    world.set_colors([given])
    assert tuple(world.colors()[0]) == kept


def test_a_misaligned_array_goes_in_and_is_filled():
    odd = np.frombuffer(bytearray(b"xx" + np.float32([0, 0, 5, 5]).tobytes()), "f4", offset=2).reshape(2, 2)
    world = Simulation()
    world.add_balls(odd)
    world.set_positions(odd + 1)
    assert world.positions(odd) is odd and odd.tolist() == [[1, 1], [6, 6]]


def test_it_tells_when_substeps_were_capped():
    world = Simulation()
    world.container = {"box": {"min": (0, 0), "max": (5, 50)}}
    world.add_fill(box=world.container["box"])
    world.step(5)
    assert not world.substeps_capped
    world.gravity = (0, -1e6)
    world.step(20)
    assert world.substeps_capped
