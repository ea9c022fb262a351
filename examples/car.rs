//! A car on springs climbs over hills, with a driver whose head nods on a hinge.

use jostle::{BallDef, BodyId, JointDef, JointId, ObstacleDef, Polygon, Result, World};

const FINISH: f32 = 200.0;

fn add_box(world: &mut World, [left, bottom]: [f32; 2], [right, top]: [f32; 2]) -> Result<BodyId> {
    let corners = [[left, bottom], [right, bottom], [right, top], [left, top]];
    let parts = Polygon::new(corners).build(world)?;
    Ok(world.body_of(parts.balls[0])?.expect("a polygon is a body"))
}

fn add_wheel(world: &mut World, car: BodyId, x: f32) -> Result<JointId> {
    let wheel = world.add_ball(BallDef::new([x, 0.8]).with_radius(0.8))?;
    let axle = JointDef::wheel([x, 0.8], [0.0, 1.0]).with_limits(-0.4, 0.4);
    world.add_joint(wheel, car, axle.with_spring(150.0, 20.0))
}

fn main() -> Result<()> {
    let mut world = World::new();
    world.set_friction(0.9)?;
    let hills = (0..=220)
        .map(|x| x as f32)
        .map(|x| [x, 0.02 * x * (1.0 - (0.15 * x).cos()) / 2.0]);
    world.add_obstacle(ObstacleDef::polyline(hills))?;

    let car = add_box(&mut world, [2.0, 1.2], [8.0, 2.2])?;
    let axles = [
        add_wheel(&mut world, car, 3.0)?,
        add_wheel(&mut world, car, 7.0)?,
    ];
    let head = add_box(&mut world, [4.6, 2.3], [5.4, 3.1])?;
    let neck = JointDef::hinge([5.0, 2.2]).with_limits(-0.5, 0.5);
    let neck = world.add_joint(head, car, neck.with_spring(10.0, 0.5))?;

    let mut deepest_nod = 0f32;
    while world.body(car)?.position[0] < FINISH {
        assert!(world.time() < 60.0, "the car is stuck");
        // A driver eases off when the nose comes up.
        let torque = if world.body(car)?.angle > 0.6 {
            10.0
        } else {
            30.0
        };
        for axle in axles {
            world.set_joint_motor(axle, -12.0, torque)?;
        }
        world.step()?;
        deepest_nod = deepest_nod.max(world.joint(neck)?.angle.abs());
    }
    println!(
        "finished in {:.1} seconds, nodding by up to {deepest_nod:.2} radians",
        world.time()
    );
    Ok(())
}
