//! Small experiments with closed-form answers, on default settings. `docs/physics.md` shows what this prints.

use std::f32::consts::TAU;

use jostle::{
    BallDef, BallId, Container, Fill, LinkDef, ObstacleDef, Region, Result, Rope, RopeEnd, World,
};

const GRAVITY: f32 = 9.81;

/// What was measured, and what theory expects.
type Outcome = Result<[f32; 2]>;

struct Experiment {
    name: &'static str,
    run: fn() -> Outcome,
    /// The error that the test allows, in percent.
    tolerance: f32,
}

const EXPERIMENTS: &[Experiment] = &[
    Experiment {
        name: "free fall: distance in 2 s",
        run: free_fall,
        tolerance: 0.3,
    },
    Experiment {
        name: "drag 0.5: speed left after 2 s",
        run: drag,
        tolerance: 0.02,
    },
    Experiment {
        name: "restitution 0.7, masses 1 and 1,000: ratio of speeds",
        run: collision,
        tolerance: 0.01,
    },
    Experiment {
        name: "restitution 0.8, on a floor: ratio of heights",
        run: bounce,
        tolerance: 1.0,
    },
    Experiment {
        name: "friction 0.3: distance to stop from 6",
        run: skid,
        tolerance: 1.0,
    },
    Experiment {
        name: "friction 0.2, slope of 30 degrees: acceleration",
        run: slope,
        tolerance: 0.5,
    },
    Experiment {
        name: "400 balls in a cup: mean force on it",
        run: weight,
        tolerance: 1.0,
    },
    Experiment {
        name: "pendulum of length 2: period",
        run: pendulum,
        tolerance: 0.5,
    },
    Experiment {
        name: "spring of stiffness 50, mass 2: period",
        run: spring,
        tolerance: 0.5,
    },
    Experiment {
        name: "catenary of length 24 over 20: sag",
        run: catenary,
        tolerance: 2.0,
    },
    Experiment {
        name: "50 links under 100 times a ball's mass: length",
        run: loaded_rope,
        tolerance: 1.0,
    },
    Experiment {
        name: "a cut shot at 30 degrees: angle",
        run: cut_shot,
        tolerance: 0.1,
    },
    Experiment {
        name: "elastic gas of 100 balls: energy left after 10 s",
        run: gas,
        tolerance: 0.5,
    },
    Experiment {
        name: "round bowl: height of a slide after 10 s",
        run: bowl,
        tolerance: 1.0,
    },
    Experiment {
        name: "Atwood's machine, masses 3 and 1: acceleration",
        run: atwood,
        tolerance: 5.0,
    },
];

fn advance(world: &mut World, seconds: f64) -> Result<()> {
    (0..(seconds * f64::from(world.frame_rate())).round() as u32).try_for_each(|_| world.step())
}

fn weightless() -> Result<World> {
    let mut world = World::new();
    world.set_gravity([0.0, 0.0]).map(|()| world)
}

fn with_floor() -> Result<World> {
    let mut world = World::new();
    world
        .set_container(Container::Box {
            min: [-100.0, -0.5],
            max: [100.0, 100.0],
        })
        .map(|()| world)
}

fn free_fall() -> Outcome {
    let mut world = World::new();
    let ball = world.add_ball(BallDef::new([0.0, 0.0]))?;
    advance(&mut world, 2.0)?;
    Ok([-world.ball(ball)?.position[1], 2.0 * GRAVITY])
}

fn drag() -> Outcome {
    let mut world = weightless()?;
    world.set_drag(0.5)?;
    let ball = world.add_ball(BallDef::new([0.0, 0.0]).with_velocity([1.0, 0.0]))?;
    advance(&mut world, 2.0)?;
    Ok([world.ball(ball)?.velocity[0], (-1.0f32).exp()])
}

fn collision() -> Outcome {
    let mut world = weightless()?;
    world.set_restitution(0.7)?;
    let light = world.add_ball(
        BallDef::new([0.0, 0.0])
            .with_mass(1.0)
            .with_velocity([5.0, 0.0]),
    )?;
    let heavy = world.add_ball(BallDef::new([3.0, 0.0]).with_mass(1000.0))?;
    advance(&mut world, 1.0)?;
    Ok([
        (world.ball(heavy)?.velocity[0] - world.ball(light)?.velocity[0]) / 5.0,
        0.7,
    ])
}

fn bounce() -> Outcome {
    let mut world = with_floor()?;
    world.set_restitution(0.8)?;
    let ball = world.add_ball(BallDef::new([0.0, 10.0]))?;
    for rising in [true, false] {
        while (world.ball(ball)?.velocity[1] > 0.0) != rising {
            world.step()?;
        }
    }
    Ok([world.ball(ball)?.position[1] / 10.0, 0.8 * 0.8])
}

fn skid() -> Outcome {
    let mut world = with_floor()?;
    world.set_friction(0.3)?;
    let ball = world.add_ball(BallDef::new([0.0, 0.0]).with_velocity([6.0, 0.0]))?;
    advance(&mut world, 4.0)?;
    Ok([world.ball(ball)?.position[0], 36.0 / (2.0 * 0.3 * GRAVITY)])
}

fn slope() -> Outcome {
    let mut world = World::new();
    let (sine, cosine) = 30f32.to_radians().sin_cos();
    let ends = [-50.0, 50.0].map(|along| [along * cosine, -along * sine]);
    world.add_obstacle(ObstacleDef::polyline(ends).with_friction(0.2))?;
    let ball = world.add_ball(BallDef::new([0.5 * sine, 0.5 * cosine]))?;
    advance(&mut world, 3.0)?;
    let [x, y] = world.ball(ball)?.velocity;
    Ok([x.hypot(y) / 3.0, GRAVITY * (sine - 0.2 * cosine)])
}

fn weight() -> Outcome {
    let mut world = World::new();
    let cup = world.add_obstacle(ObstacleDef::polyline([
        [0.0, 40.0],
        [0.0, 0.0],
        [20.3, 0.0],
        [20.3, 40.0],
    ]))?;
    Fill::new(Region::rectangle([0.0, 0.0], [20.3, 40.0]))
        .with_count(400)
        .build(&mut world)?;
    advance(&mut world, 20.0)?;
    let forces = (0..300).map(|_| {
        world
            .step()
            .and_then(|()| Ok(-world.obstacle(cup)?.force[1]))
    });
    Ok([
        forces.sum::<Result<f32>>()? / 300.0,
        GRAVITY * world.balls().map(|ball| ball.mass).sum::<f32>(),
    ])
}

/// Hangs a ball from a pin at the origin.
fn hang(world: &mut World, ball: BallDef, link: LinkDef) -> Result<BallId> {
    let ends = [
        world.add_ball(BallDef::new([0.0, 0.0]).with_pinned(true))?,
        world.add_ball(ball)?,
    ];
    world.add_link(ends, link).map(|_| ends[1])
}

/// The mean time from one rise of x through `middle` to the next.
fn period(world: &mut World, ball: BallId, middle: f32) -> Result<f32> {
    const SWINGS: usize = 5;
    let mut crossings = Vec::new();
    while crossings.len() <= SWINGS && world.time() < 100.0 {
        let before = world.ball(ball)?.position[0] - middle;
        world.step()?;
        let after = world.ball(ball)?.position[0] - middle;
        if before < 0.0 && after >= 0.0 {
            crossings.push(world.time() as f32 - after / (after - before) / world.frame_rate());
        }
    }
    Ok((crossings[SWINGS] - crossings[0]) / SWINGS as f32)
}

fn pendulum() -> Outcome {
    let mut world = World::new();
    let angle = 0.1f32;
    let bob = hang(
        &mut world,
        BallDef::new([2.0 * angle.sin(), -2.0 * angle.cos()]),
        LinkDef::rod(),
    )?;
    Ok([
        period(&mut world, bob, 0.0)?,
        TAU * (2.0 / GRAVITY).sqrt() * (1.0 + angle * angle / 16.0),
    ])
}

fn spring() -> Outcome {
    let mut world = weightless()?;
    let bob = hang(
        &mut world,
        BallDef::new([4.0, 0.0]).with_mass(2.0),
        LinkDef::spring(50.0).with_length(3.0),
    )?;
    Ok([period(&mut world, bob, 3.0)?, TAU * (2.0f32 / 50.0).sqrt()])
}

fn catenary() -> Outcome {
    let mut world = World::new();
    world.set_drag(1.0)?;
    let rope =
        Rope::new(RopeEnd::Pinned([-10.0, 0.0]), RopeEnd::Pinned([10.0, 0.0])).with_length(24.0);
    let rope = rope
        .with_links(40)
        .with_ball(BallDef::new([0.0, 0.0]).with_radius(0.2))
        .build(&mut world)?;
    advance(&mut world, 20.0)?;
    // y = a cosh(x / a), where half the length is a sinh(10 / a).
    let scale = (0..200).fold(10.0f32, |scale, _| 10.0 / (12.0 / scale).asinh());
    Ok([
        -world.ball(rope.balls[20])?.position[1],
        scale * ((10.0 / scale).cosh() - 1.0),
    ])
}

fn loaded_rope() -> Outcome {
    let mut world = World::new();
    let load = world.add_ball(BallDef::new([0.0, -50.0]).with_radius(0.2).with_mass(100.0))?;
    let rope = Rope::new(RopeEnd::Pinned([0.0, 0.0]), RopeEnd::Tied(load)).with_links(50);
    rope.with_ball(BallDef::new([0.0, 0.0]).with_radius(0.2).with_mass(1.0))
        .build(&mut world)?;
    advance(&mut world, 20.0)?;
    Ok([-world.ball(load)?.position[1], 50.0])
}

fn cut_shot() -> Outcome {
    let mut world = weightless()?;
    world.set_restitution(1.0)?;
    let struck = world.add_ball(BallDef::new([0.0, 0.0]))?;
    world.add_ball(BallDef::new([-3.0, -0.5]).with_velocity([40.0, 0.0]))?;
    advance(&mut world, 0.5)?;
    let [x, y] = world.ball(struck)?.velocity;
    Ok([y.atan2(x).to_degrees(), 30.0])
}

fn gas() -> Outcome {
    let mut world = weightless()?;
    world.set_restitution(1.0)?;
    world.set_container(Container::Box {
        min: [0.0; 2],
        max: [16.0; 2],
    })?;
    Fill::new(Region::rectangle([0.0; 2], [16.0; 2]))
        .with_count(100)
        .with_scatter(10.0)
        .build(&mut world)?;
    let start = world.energy().kinetic;
    advance(&mut world, 10.0)?;
    Ok([(world.energy().kinetic / start) as f32, 1.0])
}

fn bowl() -> Outcome {
    let mut world = World::new();
    world.set_container(Container::Circle {
        center: [0.0, 5.0],
        radius: 5.5,
    })?;
    let ball = world.add_ball(BallDef::new([-5.0, 5.0]))?;
    advance(&mut world, 10.0)?;
    let energy = world.energy();
    Ok([
        (energy.kinetic + energy.potential) as f32 / (GRAVITY * world.ball(ball)?.mass),
        5.0,
    ])
}

fn atwood() -> Outcome {
    let mut world = World::new();
    world.add_obstacle(ObstacleDef::circle([0.0, 0.0], 1.9))?;
    let over_the_top = (0..=24)
        .map(|step| TAU * step as f32 / 48.0)
        .map(|angle| [2.0 * angle.cos(), 2.0 * angle.sin()]);
    let down = |x: f32| (1..=32).map(move |step| [x, -0.25 * step as f32]);
    let points: Vec<[f32; 2]> = down(2.0)
        .rev()
        .chain(over_the_top)
        .chain(down(-2.0))
        .collect();
    let mut balls = Vec::new();
    for (index, &point) in points.iter().enumerate() {
        let mass = match index {
            0 => 3.0,
            _ if index + 1 == points.len() => 1.0,
            _ => 0.01,
        };
        balls.push(world.add_ball(BallDef::new(point).with_radius(0.1).with_mass(mass))?);
    }
    for pair in balls.windows(2) {
        world.add_link([pair[0], pair[1]], LinkDef::string())?;
    }
    advance(&mut world, 1.0)?;
    let whole_mass: f32 = world.balls().map(|ball| ball.mass).sum();
    Ok([
        -world.ball(balls[0])?.velocity[1],
        GRAVITY * (3.0 - 1.0) / whole_mass,
    ])
}

fn percent_off([measured, expected]: [f32; 2]) -> f32 {
    100.0 * (measured / expected - 1.0)
}

fn main() -> Result<()> {
    println!("| experiment | measured | expected | error | tested to |\n|---|--:|--:|--:|--:|");
    for Experiment {
        name,
        run,
        tolerance,
    } in EXPERIMENTS
    {
        let outcome @ [measured, expected] = run()?;
        println!(
            "| {name} | {measured:.3} | {expected:.3} | {:.2}% | {tolerance}% |",
            percent_off(outcome)
        );
    }
    Ok(())
}

#[test]
fn every_experiment_agrees_with_theory() {
    for Experiment {
        name,
        run,
        tolerance,
    } in EXPERIMENTS
    {
        let outcome = run().unwrap();
        assert!(
            percent_off(outcome).abs() <= *tolerance,
            "{name}: {outcome:?}"
        );
    }
}
