import pickle

import numpy as np
import pytest

from jostle import JointEnd, JointTear, Simulation, Target, Touch

CRATE = [(0, 0), (4, 0), (4, 2), (0, 2)]


def weightless():
    world = Simulation()
    world.gravity = (0, 0)
    return world


def test_a_body_is_read_pushed_moved_and_removed():
    world = weightless()
    parts = world.add_polygon(CRATE, name="crate")
    crate = world.body_of(parts.balls[0])
    assert crate == world.body_at((1, 1)) == world.body_named("crate")
    assert world.body_at((9, 9)) is None
    assert (world.body(crate).mass, world.body(crate).inertia) == pytest.approx((8, 8 * 20 / 12))

    world.apply_body_impulse(crate, (0, 8), at=(4, 1))
    assert (*world.body(crate).velocity, world.body(crate).spin) == pytest.approx((0, 1, 1.2), abs=1e-5)
    world.set_body_pose(crate, (10, 20), 0.5)
    world.set_body_velocity(crate, (6, 0), spin=0)
    world.set_body_tag(crate, 2**60)
    world = pickle.loads(pickle.dumps(world))
    world.step(10)
    np.testing.assert_allclose(world.poses(), [(11, 20, 0.5)], atol=1e-4)
    assert world.body(crate).tag == 2**60
    assert world.cast_ray((0, 20), (20, 20)).body == crate
    assert world.cast_ray((0, 20), (20, 20), ignore=[Target("body", crate)]) is None

    world.remove_body(crate)
    assert (world.ball_count, world.link_count, world.poses().shape) == (0, 0, (0, 3))
    with pytest.raises(ValueError, match="body"):
        world.body(crate)


def test_a_joint_is_driven_read_and_torn():
    world = weightless()
    parts = world.add_polygon(CRATE)
    axle = world.add_joint("hinge", parts, at=(2, 1), tear_force=50)
    world.set_joint_motor(axle, 2, 1e6)
    world.step(60)
    assert world.joint(axle).angle == pytest.approx(2, abs=0.01)

    world.gravity = (0, -10)
    world.step()
    assert world.events() == [JointTear("joint_tear", axle, (JointEnd("body", 0), JointEnd("world")))]
    assert world.joints() == []


@pytest.mark.parametrize(
    ("keys", "cause"), [({"limits": (1, -1)}, "limits"), ({"axis": (0, 0)}, "axis"), ({"second": 99}, "99")]
)
def test_a_joint_that_cannot_be_changes_nothing(keys, cause):
    world = weightless()
    parts = world.add_polygon(CRATE)
    before = world.to_snapshot()
    with pytest.raises(ValueError, match=cause):
        world.add_joint("slider", parts, at=(0, 0), **keys)
    assert world.to_snapshot() == before


def test_a_fixed_ball_goes_with_its_body():
    world = weightless()
    parts = world.add_polygon(CRATE)
    eye = world.add_ball((2, 3))
    world.set_body_velocity(world.fix_ball(eye, parts), (6, 0))
    world.step(10)
    assert world.ball(eye).position == pytest.approx((3, 3), abs=1e-4)


def test_carving_lets_a_ball_fall_and_that_ends_its_touch():
    world = Simulation()
    ground = world.add_obstacle(polygon=[(-9, -4), (9, -4), (9, 0), (-9, 0)])
    ball = world.add_ball((0, 0.5))
    world.set_touch_events("default", "default")
    world.step(200)
    world.carve(ground, [(0, 1), (0, -9)], radius=1)
    assert len(world.obstacle_outlines(ground)) == 2
    world.step()
    assert world.events() == [Touch("touch_end", ball, Target("obstacle", ground), None, None)]
