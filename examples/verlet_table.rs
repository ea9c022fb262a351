//! The textbook trial of Verlet integration: a = 10 cos t in steps of 0.1 s, whose true path is x = 10 − 10 cos t.

use std::f32::consts::TAU;

use jostle::{BallDef, Force, Result, Substeps, World};

const STEP: f64 = 0.1;
const STEPS: usize = 20;

fn exact(time: f64) -> f64 {
    10.0 - 10.0 * time.cos()
}

/// The velocity to start with if the first step is to end on the true path, as it does in the published table.
fn exact_start() -> f64 {
    exact(STEP) / STEP - 10.0 * STEP
}

/// The position after each step.
fn path(velocity: f64) -> Result<Vec<f64>> {
    let mut world = World::new();
    world.set_gravity([0.0, 0.0])?;
    world.set_frame_rate((1.0 / STEP) as f32)?;
    world.set_substeps(Substeps::Fixed(1))?;
    world.add_force(Force::shake([10.0, 0.0], 1.0 / TAU))?;
    let ball = world.add_ball(BallDef::new([0.0, 0.0]).with_velocity([velocity as f32, 0.0]))?;
    (0..STEPS)
        .map(|_| {
            world
                .step()
                .and_then(|()| Ok(world.ball(ball)?.position[0].into()))
        })
        .collect()
}

fn main() -> Result<()> {
    println!("  t      true    Verlet   error   from rest   error");
    for (step, (verlet, from_rest)) in (1..).zip(path(exact_start())?.into_iter().zip(path(0.0)?)) {
        let time = f64::from(step) * STEP;
        let truth = exact(time);
        let [first, second] = [verlet, from_rest].map(|x| 100.0 * (x / truth - 1.0));
        println!("{time:.1} {truth:9.5} {verlet:9.5} {first:6.2}% {from_rest:11.5} {second:6.1}%");
    }
    Ok(())
}

#[test]
fn the_integrator_gives_the_published_table() {
    let at_two_seconds = |velocity| path(velocity).unwrap()[STEPS - 1];
    assert!((exact(2.0) - 14.16147).abs() < 1e-5);
    assert!((at_two_seconds(exact_start()) - 14.17244).abs() < 2e-5);
    assert_eq!(
        (100.0 * (at_two_seconds(0.0) / exact(2.0) - 1.0)).round(),
        7.0
    );
}
