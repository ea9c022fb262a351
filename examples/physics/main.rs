//! Small experiments with closed-form answers, on default settings. `docs/physics.md` shows what this prints.

mod balls;
mod bodies;
mod links;
mod liquids;

use jostle::{Result, World};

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
        run: balls::free_fall,
        tolerance: 0.3,
    },
    Experiment {
        name: "drag 0.5: speed left after 2 s",
        run: balls::drag,
        tolerance: 0.02,
    },
    Experiment {
        name: "restitution 0.7, masses 1 and 1,000: ratio of speeds",
        run: balls::collision,
        tolerance: 0.01,
    },
    Experiment {
        name: "restitution 0.8, on a floor: ratio of heights",
        run: balls::bounce,
        tolerance: 1.0,
    },
    Experiment {
        name: "friction 0.3: distance to stop from 6",
        run: balls::skid,
        tolerance: 1.0,
    },
    Experiment {
        name: "friction 0.2, slope of 30 degrees: acceleration",
        run: balls::slope,
        tolerance: 0.5,
    },
    Experiment {
        name: "400 balls in a cup: mean force on it",
        run: balls::weight,
        tolerance: 1.0,
    },
    Experiment {
        name: "pendulum of length 2: period",
        run: links::pendulum,
        tolerance: 0.5,
    },
    Experiment {
        name: "spring of stiffness 50, mass 2: period",
        run: links::spring,
        tolerance: 0.5,
    },
    Experiment {
        name: "catenary of length 24 over 20: sag",
        run: links::catenary,
        tolerance: 2.0,
    },
    Experiment {
        name: "50 links under 100 times a ball's mass: length",
        run: links::loaded_rope,
        tolerance: 1.0,
    },
    Experiment {
        name: "a cut shot at 30 degrees: angle",
        run: balls::cut_shot,
        tolerance: 0.1,
    },
    Experiment {
        name: "elastic gas of 100 balls: energy left after 10 s",
        run: balls::gas,
        tolerance: 0.5,
    },
    Experiment {
        name: "round bowl: height of a slide after 10 s",
        run: balls::bowl,
        tolerance: 1.0,
    },
    Experiment {
        name: "Atwood's machine, masses 3 and 1: acceleration",
        run: links::atwood,
        tolerance: 5.0,
    },
    Experiment {
        name: "a disc that slides at 9: speed once it rolls",
        run: balls::roll,
        tolerance: 0.1,
    },
    Experiment {
        name: "a disc rolls down 25 degrees: acceleration",
        run: balls::roll_downhill,
        tolerance: 0.1,
    },
    Experiment {
        name: "a crate with friction 0.6: distance to stop from 5",
        run: bodies::skid,
        tolerance: 1.0,
    },
    Experiment {
        name: "a plank with restitution 0.8: ratio of heights",
        run: bodies::bounce,
        tolerance: 2.0,
    },
    Experiment {
        name: "a pyramid of 20 rows: height",
        run: bodies::pyramid,
        tolerance: 0.1,
    },
    Experiment {
        name: "a hinged plank of length 3: period",
        run: bodies::hinged_plank,
        tolerance: 0.5,
    },
    Experiment {
        name: "a slider of mass 2 on a spring of 50: sag",
        run: bodies::sprung_slider,
        tolerance: 0.5,
    },
    Experiment {
        name: "water 60 deep: level",
        run: liquids::level,
        tolerance: 2.0,
    },
    Experiment {
        name: "a cork of a drop's size, from half way down: height",
        run: liquids::cork,
        tolerance: 5.0,
    },
    Experiment {
        name: "a stone likewise",
        run: liquids::stone,
        tolerance: 5.0,
    },
    Experiment {
        name: "an open boat 20 wide: draft",
        run: liquids::boat,
        tolerance: 10.0,
    },
    Experiment {
        name: "a puddle under surface tension: depth",
        run: liquids::puddle,
        tolerance: 15.0,
    },
    Experiment {
        name: "water 20 deep in a tank 60 wide: period of sloshing",
        run: liquids::slosh,
        tolerance: 3.0,
    },
];

fn advance(world: &mut World, seconds: f64) -> Result<()> {
    (0..(seconds * f64::from(world.frame_rate())).round() as u32).try_for_each(|_| world.step())
}

fn weightless() -> Result<World> {
    let mut world = World::new();
    world.set_gravity([0.0, 0.0]).map(|()| world)
}

/// The mean time from one rise of `offset` through zero to the next.
fn period(world: &mut World, swings: usize, offset: impl Fn(&World) -> Result<f32>) -> Result<f32> {
    let mut crossings = Vec::new();
    while crossings.len() <= swings && world.time() < 100.0 {
        let before = offset(world)?;
        world.step()?;
        let after = offset(world)?;
        if before < 0.0 && after >= 0.0 {
            crossings.push(world.time() as f32 - after / (after - before) / world.frame_rate());
        }
    }
    Ok((crossings[swings] - crossings[0]) / swings as f32)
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
