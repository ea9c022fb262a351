import copy
import importlib.metadata
import itertools
import json
import multiprocessing
import os
import pickle
import re
import runpy
import signal
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest

from jostle import Crossing, Impact, Simulation, Target, Tear, scene_names, scene_text

ROOT = Path(__file__).parents[3]
BOX = {"box": {"min": (0, 0), "max": (20, 20)}}


def go_on(simulation):
    simulation.step(5)
    return simulation.state_hash()


@pytest.mark.parametrize("name", ["hopper", "cart", "water", "car"])
def test_it_has_the_bits_of_the_command(name):
    command = os.environ.get("JOSTLE", ROOT / "target/debug/jostle")
    report = json.loads(subprocess.check_output([command, "run", name, "--frames", "5", "--json"]))
    assert go_on(Simulation.load(name)) == report["state_hash"]
    assert go_on(Simulation.from_toml(scene_text(name))) == report["state_hash"]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "crates/python/README.md"])
def test_the_manual_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    Path("manual.py").write_text("\n".join(blocks))
    runpy.run_path("manual.py")


def test_the_wheel_has_the_licence_and_the_readme():
    package = importlib.metadata.distribution("jostle")
    assert package.read_text("licenses/LICENSE") == (ROOT / "LICENSE").read_text()
    assert "# Jostle for Python" in package.read_text("METADATA")


def test_arrays_go_in_as_people_have_them_and_come_out_in_order():
    grid = np.mgrid[:3, :3].reshape(2, -1).T * 2.0
    for form in (grid, grid.astype(int), grid.tolist(), np.asfortranarray(grid), np.repeat(grid, 2, 0)[::2]):
        simulation = Simulation()
        ids = simulation.add_balls(form, radius=np.arange(1, 10) / 10, velocity=(1, 0), color=(1, 2, 3))
        simulation.remove_ball(ids[0])
        out = np.empty((8, 2), np.float32)
        assert simulation.positions(out) is out and (out == grid[1:]).all()
        assert simulation.radii() == pytest.approx(np.arange(2, 10) / 10)
        assert (simulation.colors() == (1, 2, 3)).all() and (simulation.ids() == ids[1:]).all()
    simulation.gravity = (0, 0)
    simulation.apply_forces(60 * simulation.masses()[:, None] * [0, 1])
    simulation.step()
    assert simulation.velocities() == pytest.approx(np.ones((8, 2)), abs=1e-4)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda s: s.add_balls(np.zeros((3, 3))), "shape"),
        (lambda s: s.add_balls([[5, 5], [np.nan, 0]]), "finite"),
        (lambda s: s.add_balls([[5, 5], [9, 9]], radius=[1, -1]), "radius"),
        (lambda s: s.add_balls([[5, 5]], radius=[1, 1]), "shape"),
        (lambda s: s.add_balls([[5, 5], [9, 9]], radius=[1, 3], group="water"), "too unlike"),
        (lambda s: s.add_balls([["a", "b"]]), "real numbers"),
        (lambda s: s.add_ball((5, 5), radus=1), "did you mean `radius`"),
        (lambda s: s.add_ball((5, 5), name="first"), "duplicate"),
        (lambda s: s.add_ball((5, 5), motor={"spin": 1, "torque": 1}), "spins"),
        (lambda s: s.add_group("oil", ignores=["wter"]), "did you mean `water`"),
        (lambda s: s.add_link(0, 7), "ball 7"),
        (lambda s: s.schedule(1, gravity=(0, 0), remove=3), "obstacle 3"),
        (lambda s: s.set_positions([[1e30, 0]]), "limit"),
        (lambda s: s.set_mass(-1, 1), "ball"),
        (lambda s: s.set_mass(0, 10**400), "finite"),
        (lambda s: s.set_mass(0, np.clongdouble(1)), "cannot be a c"),
        (lambda s: s.apply_force(0, (1, np.nan)), "`force` must be a finite"),
        (lambda s: s.apply_force(0, itertools.count()), "limit"),
        (lambda s: s.apply_force(0, np.ma.masked_greater([1, 9], 5)), "two numbers"),
        (lambda s: s.add_fill(box={"min": (0, 0)}), "`box` has a missing key `max`"),
        (lambda s: s.add_cloth(columns=2, rows=2), "^missing key `box`"),
        (lambda s: s.add_balls(np.ma.masked_greater([[5, 5], [99, 99]], 9)), "masked"),
        (lambda s: s.add_balls(list(np.ma.masked_greater([[5, 5], [99, 99]], 9))), "masked"),
        (lambda s: s.add_balls([[5, 5]], pined=True), "did you mean `pinned`"),
        (lambda s: s.cast_ray((0, 0), (1, 1), ignore=5), "`ignore` must be a list"),
        (lambda s: s.cast_ray((0, 0), (1, 1), ignore=[5]), "list of targets"),
        (lambda s: s.event_arrays("impacts"), "one of impact,"),
        (lambda s: s.render(16_385, 1), "limit of 16384"),
        (lambda s: setattr(s, "gravity", None), "gravity"),
        (lambda s: s.positions(np.empty((5, 2), np.float32)), "each of the 1 balls"),
        (lambda s: s.step(-1), "frames"),
        (lambda s: s.render(0, 5), "width"),
        (lambda s: setattr(s, "friction", -1), "friction"),
        (lambda s: setattr(s, "threads", 0), "threads"),
        (lambda s: Simulation.load("hoper"), "did you mean `hopper`"),
        (lambda s: Simulation.from_snapshot(b"junk"), "snapshot"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, words):
    simulation = Simulation()
    simulation.add_ball((0, 0), name="first")
    simulation.add_group("water", liquid={})
    before = simulation.to_snapshot()
    with pytest.raises(ValueError, match=words):
        call(simulation)
    assert simulation.to_snapshot() == before


def test_a_misspelt_setting_is_an_error():
    with pytest.raises(AttributeError):
        Simulation().gravty = (0, 0)


def test_events_contacts_and_rays():
    simulation = Simulation()
    simulation.container = BOX
    simulation.impact_threshold = 1
    simulation.add_obstacle(polyline=[(0, 3), (20, 3)], sensor=True)
    pin = simulation.add_ball((5, 9), pinned=True)
    ball = simulation.add_ball((5, 7), mass=2)
    simulation.add_link(pin, ball, tear_force=1)
    events = []
    for _ in range(120):
        simulation.step()
        events += simulation.events()
    assert [type(event) for event in events] == [Tear, Crossing, Crossing, Impact]
    (floor,) = simulation.contacts_of(ball)
    assert floor.target == Target("container") and floor.force == pytest.approx(2 * 9.81)
    assert simulation.cast_ray((5, 15), (5, -1), ignore=[Target("ball", pin)]).target == Target("ball", ball)


def test_every_other_call_reaches_the_library():
    s = Simulation()
    s.spins = True
    s.add_group("ghosts", ignores=["default"])
    ball = s.add_ball((0, 0))
    for setter, field, value in [
        (s.set_position, "position", (1, 2)),
        (s.set_velocity, "velocity", (3, 4)),
        (s.set_radius, "radius", 2),
        (s.set_mass, "mass", 5),
        (s.set_color, "color", "#ff8800"),
        (s.set_group, "group", "ghosts"),
        (s.set_collides, "collides", False),
        (s.set_tag, "tag", 2**64 - 1),
        (s.set_angle, "angle", 1),
        (s.set_spin, "spin", 2),
    ]:
        setter(ball, value)
        assert getattr(s.ball(ball), field) == value
    rope = s.add_rope(ball, (11, 2), pin_to=True, links=5)
    s.set_link_length(rope.links[0], 3)
    assert s.link(rope.links[0]).length == 3
    assert s.cut_links((10, 0), (10, 5)) == [rope.links[-1]]
    wall = s.add_obstacle(circle={"center": (0, -9), "radius": 1}, name="wall")
    s.set_obstacle_pose(wall, (4, -9))
    assert s.obstacle(s.obstacle_named("wall")).points == ((4, -9),)
    crate = s.add_polygon([(20, 0), (26, 0), (26, 6), (20, 6)])
    assert s.pose_of(crate.balls).position == pytest.approx((23, 3))
    assert s.rings() == [tuple(crate.balls[:4])]
    tap = s.add_emitter((50, 0), 60, total=1)
    s.move_emitter(tap, (70, 0))
    drain = s.add_drain(circle={"center": (70, 0), "radius": 2})
    s.step()
    assert (s.emitted(tap), s.drained(drain), s.frame) == (1, 1, 1)


def test_copies_go_on_alike():
    simulation = Simulation.load("cloth")
    simulation.threads = 3
    simulation.step(3)
    copies = [copy.copy(simulation), copy.deepcopy(simulation), pickle.loads(pickle.dumps(simulation))]
    assert [(go_on(each), each.threads) for each in copies] == [(go_on(simulation), 3)] * 3


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_it_works_in_other_processes_after_its_threads_have_run(method):
    simulation = Simulation.load("pile")
    simulation.threads = 2
    simulation.step()
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(go_on, [simulation]).get(60) == go_on(simulation)


def test_two_threads_take_turns():
    simulation = Simulation.load("hopper")
    expected = copy.copy(simulation)
    expected.step(40)
    stepper = threading.Thread(target=simulation.step, args=[40])
    stepper.start()
    while stepper.is_alive():
        assert np.isfinite(simulation.positions()).all()
    assert simulation.state_hash() == expected.state_hash()


def test_ctrl_c_stops_a_long_step():
    # A job in the background starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    simulation = Simulation.load("bowl")
    with pytest.raises(KeyboardInterrupt):
        simulation.step(10_000, progress=lambda done, frames: signal.raise_signal(signal.SIGINT))
    assert 0 < simulation.frame < 10_000


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_waits_for_a_step_in_another_thread():
    simulation = Simulation.load("bowl")
    stepper = threading.Thread(target=simulation.step, args=[300])
    stepper.start()
    children = [multiprocessing.get_context("fork").Process(target=simulation.step, daemon=True) for _ in range(5)]
    for child in children:
        child.start()
    for child in children:
        child.join(60)
    stepper.join()
    assert [child.exitcode for child in children] == [0] * 5 and simulation.frame == 300


def test_it_shows_as_a_picture_and_as_a_film():
    simulation = Simulation()
    simulation.add_ball((0, 0), color="#ff8800")
    assert tuple(simulation.render(40, 30)[15, 20]) == (255, 136, 0)
    assert simulation._repr_png_().startswith(b"\x89PNG")
    assert simulation.animate(9, every=3).png.count(b"fcTL") == 4 and simulation.frame == 9
    assert "water" in scene_names()


def test_a_scene_that_is_odd_warns():
    with pytest.warns(UserWarning, match="outside the container"):
        Simulation.from_toml(
            "version = 1\ncontainer.circle = { center = [0, 0], radius = 5 }\nemitter = [{ position = [9, 9], rate = 1 }]"
        )
