//! Races Jostle's liquid against Salva's. Usage: `cargo run --release --bin water`.

use std::f32::consts::PI;
use std::time::Instant;

use jostle::{BallDef, Container, GroupDef, Liquid, Result, World};
use salva2d::LiquidWorld;
use salva2d::math::Vector;
use salva2d::object::interaction_groups::InteractionGroups;
use salva2d::object::{Boundary, Fluid};
use salva2d::solver::DFSPHSolver;

const GRAVITY: f32 = -20.0;
/// That of a drop of radius 0.5.
const AREA: f32 = 0.25 * PI;
const SALVA_STEPS: usize = 4;

/// A block of drops on a square lattice, in the corner of a box from the origin.
struct Tank {
    columns: usize,
    rows: usize,
    size: [f32; 2],
}

impl Tank {
    fn drops(&self) -> impl Iterator<Item = [f32; 2]> {
        let place = |index: usize| {
            [index % self.columns, index / self.columns]
                .map(|step| (step as f32 + 0.5) * AREA.sqrt())
        };
        (0..self.columns * self.rows).map(place)
    }
}

/// Steps a frame, and returns the mean height of the drops.
type Stepper = Box<dyn FnMut() -> f32>;

fn with_jostle(tank: &Tank) -> Result<Stepper> {
    let mut world = World::new();
    world.set_gravity([0.0, GRAVITY])?;
    world.set_container(Container::Box {
        min: [0.0; 2],
        max: tank.size,
    })?;
    let water = world.add_group(GroupDef::new().with_liquid(Liquid::new()))?;
    tank.drops().try_for_each(|place| {
        world
            .add_ball(BallDef::new(place).with_group(water))
            .map(drop)
    })?;
    Ok(Box::new(move || {
        world.step().expect("the race is a valid scene");
        world.balls().map(|ball| ball.position[1]).sum::<f32>() / world.ball_count() as f32
    }))
}

/// DFSPH, with its default iterations.
fn with_salva(tank: &Tank) -> Result<Stepper> {
    // Salva gives a particle 3.2 times the square of its radius.
    let radius = (AREA / 3.2).sqrt();
    let solver: DFSPHSolver = DFSPHSolver::new();
    let mut world = LiquidWorld::new(solver, radius, 2.0, 1.0);
    let drops = tank.drops().map(Vector::from).collect();
    let water = world.add_fluid(Fluid::new(drops, radius, 1.0, InteractionGroups::default()));
    let [width, height] = tank.size;
    let along = |length: f32| {
        (0..=(length / radius) as usize + 2).map(move |step| (step as f32 - 1.0) * radius)
    };
    let floor = along(width).map(|x| [x, -radius]);
    let sides = along(height)
        .skip(1)
        .flat_map(|y| [[-radius, y], [width + radius, y]]);
    world.add_boundary(Boundary::new(
        floor.chain(sides).map(Vector::from).collect(),
        InteractionGroups::default(),
    ));
    Ok(Box::new(move || {
        (0..SALVA_STEPS)
            .for_each(|_| world.step(1.0 / (60 * SALVA_STEPS) as f32, &Vector::new(0.0, GRAVITY)));
        let drops = &world.fluids()[water].positions;
        drops.iter().map(|drop| drop.y.max(0.0)).sum::<f32>() / drops.len() as f32
    }))
}

fn main() -> Result<()> {
    const TIMED_FRAMES: usize = 90;
    let dam = Tank {
        columns: 450,
        rows: 111,
        size: [1200.0, 180.0],
    };
    let column = Tank {
        columns: 24,
        rows: 141,
        size: [24.0 * AREA.sqrt(), 250.0],
    };
    println!("| solver | ms a frame | against Jostle | compression % |\n|---|--:|--:|--:|");
    let mut ours = None;
    for (name, start) in [
        ("Jostle", with_jostle as fn(&Tank) -> Result<Stepper>),
        ("Salva", with_salva),
    ] {
        let mut step = start(&dam)?;
        let clock = Instant::now();
        (0..TIMED_FRAMES).for_each(|_| _ = step());
        let ms = 1e3 * clock.elapsed().as_secs_f64() / TIMED_FRAMES as f64;
        let ratio = ms / *ours.get_or_insert(ms);

        // The column rings, so its height is taken over three seconds.
        let mut step = start(&column)?;
        let height = (0..360).map(|_| step()).skip(180).sum::<f32>() / 180.0;
        let compression = 100.0 * (1.0 - 2.0 * height / (column.rows as f32 * AREA.sqrt()));
        println!("| {name} | {ms:.1} | {ratio:.1}× | {compression:.1} |");
    }
    Ok(())
}
