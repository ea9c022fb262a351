//! Races Jostle's bodies and joints against Rapier's. Usage: `cargo run --release --bin bodies`.

use std::time::Instant;

use jostle::{BallDef, Container, JointDef, JointEnd, Polygon, Result, World};
use jostle_core::internal::{InstructionSet, set_instruction_set};
use rapier2d::prelude::*;

const FRICTION: f32 = 0.6;
const FRAMES: usize = 600;

#[derive(Clone, Copy)]
struct Plank {
    center: Vector,
    angle: f32,
    half: Vector,
    density: f32,
}

/// In a box from the origin, with everything kept awake.
#[derive(Default)]
struct Race {
    size: Vector,
    planks: Vec<Plank>,
    /// Of radius 0.5.
    grains: Vec<Vector>,
    /// The first planks hang in a chain between these points.
    hinges: Vec<Vector>,
}

impl Plank {
    fn corners(&self) -> [Vector; 4] {
        let signs = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        signs.map(|sign| self.place(Vector::from(sign) * self.half))
    }

    fn place(&self, local: Vector) -> Vector {
        self.center + Vector::from_angle(self.angle).rotate(local)
    }

    /// How far the other reaches into it, across the side where that is least.
    fn depth_of(&self, other: &Self) -> f32 {
        let back = Vector::from_angle(-self.angle);
        let seen = other
            .corners()
            .map(|corner| back.rotate(corner - self.center));
        let least = seen.into_iter().fold(Vector::MAX, Vector::min);
        let greatest = seen.into_iter().fold(Vector::MIN, Vector::max);
        (self.half - least).min(self.half + greatest).min_element()
    }
}

fn heap(count: usize, columns: usize, rows_of_sand: usize) -> Race {
    let width = 5 * columns;
    let plank = |index: usize| Plank {
        center: Vector::new(
            2.5 + 5.0 * (index % columns) as f32,
            3.0 + 1.1 * rows_of_sand as f32 + 4.5 * (index / columns) as f32,
        ),
        angle: index as f32,
        half: Vector::new(1.0 + 0.1 * (index % 11) as f32, 0.3),
        density: 1.0,
    };
    let per_row = width * 9 / 10 - 1;
    let grain = |index: usize| {
        let [column, row] = [index % per_row, index / per_row];
        Vector::new(0.55 + 0.5 * (row % 2) as f32, 0.55)
            + 1.1 * Vector::new(column as f32, row as f32)
    };
    Race {
        size: Vector::new(width as f32, 1000.0),
        planks: (0..count).map(plank).collect(),
        grains: (0..per_row * rows_of_sand).map(grain).collect(),
        ..Race::default()
    }
}

/// With a crate on it that weighs as much as all its planks.
fn bridge(count: usize) -> Race {
    let radius = count as f32;
    let hinge = |index: usize| {
        let angle = index as f32 / radius - 0.5;
        Vector::new(radius, 2.0 * radius) + radius * Vector::new(angle.sin(), -angle.cos())
    };
    let hinges: Vec<Vector> = (0..=count).map(hinge).collect();
    let plank = |ends: &[Vector]| Plank {
        center: ends[0].midpoint(ends[1]),
        angle: (ends[1] - ends[0]).to_angle(),
        half: Vector::new(0.5 * ends[0].distance(ends[1]), 0.15),
        density: 1.0,
    };
    let load = Plank {
        center: Vector::new(radius, radius + 2.0),
        angle: 0.0,
        half: Vector::ONE,
        density: 0.3 * radius / 4.0,
    };
    Race {
        size: Vector::splat(2.0 * radius),
        planks: hinges.windows(2).map(plank).chain([load]).collect(),
        hinges,
        ..Race::default()
    }
}

fn with_jostle(race: &Race) -> Result<Vec<Plank>> {
    let mut world = World::new();
    // Most users have nothing wider.
    let mut sets = InstructionSet::available().into_iter();
    if let Some(avx2) = sets.find(|set| set.name() == "avx2") {
        set_instruction_set(&mut world, avx2);
    }
    world.set_sleep(false);
    world.set_spins(true);
    world.set_friction(FRICTION)?;
    world.set_container(Container::Box {
        min: [0.0; 2],
        max: race.size.into(),
    })?;
    for plank in &race.planks {
        Polygon::new(plank.corners())
            .with_density(plank.density)
            .build(&mut world)?;
    }
    for &grain in &race.grains {
        world.add_ball(BallDef::new(grain))?;
    }
    let deck = world.bodies().take(race.hinges.len().saturating_sub(1));
    let ends: Vec<JointEnd> = deck.map(|body| body.id.into()).collect();
    for (index, &at) in race.hinges.iter().enumerate() {
        let mut beside = ends[index.saturating_sub(1)..ends.len().min(index + 1)]
            .iter()
            .copied();
        let first = beside.next().expect("a hinge has a plank");
        world.add_joint(
            first,
            beside.next().unwrap_or(JointEnd::World),
            JointDef::hinge(at),
        )?;
    }
    (0..FRAMES).try_for_each(|_| world.step())?;
    let moved = world.bodies().zip(&race.planks).map(|(body, plank)| Plank {
        center: body.position.into(),
        angle: plank.angle + body.angle,
        ..*plank
    });
    Ok(moved.collect())
}

/// On its defaults, or stiffened, with this many iterations.
fn with_rapier(race: &Race, iterations: Option<usize>) -> Vec<Plank> {
    let mut world = PhysicsWorld::new();
    if let Some(iterations) = iterations {
        let parameters = &mut world.integration_parameters;
        parameters.num_solver_iterations = iterations;
        parameters.normalized_allowed_linear_error = 0.0005;
        parameters.normalized_prediction_distance = 0.15;
        parameters.contact_softness.natural_frequency = 120.0;
        parameters.static_contact_softness.natural_frequency = 240.0;
    }
    let half = 0.5 * race.size;
    for side in [Vector::X, Vector::Y, Vector::NEG_X, Vector::NEG_Y] {
        let wall = ColliderBuilder::cuboid(half.x, half.y).translation(half + 2.0 * half * side);
        world.insert(RigidBodyBuilder::fixed(), wall.friction(FRICTION));
    }
    let free = |center: Vector| {
        RigidBodyBuilder::dynamic()
            .translation(center)
            .can_sleep(false)
    };
    let add = |plank: &Plank| {
        let shape = ColliderBuilder::cuboid(plank.half.x, plank.half.y).density(plank.density);
        world
            .insert(
                free(plank.center).rotation(plank.angle),
                shape.friction(FRICTION),
            )
            .0
    };
    let bodies: Vec<RigidBodyHandle> = race.planks.iter().map(add).collect();
    for &grain in &race.grains {
        world.insert(free(grain), ColliderBuilder::ball(0.5).friction(FRICTION));
    }
    let ground = world.insert_body(RigidBodyBuilder::fixed());
    for (index, &at) in race.hinges.iter().enumerate() {
        let [first, second] = [index.wrapping_sub(1), index].map(|plank| {
            if plank < race.hinges.len() - 1 {
                bodies[plank]
            } else {
                ground
            }
        });
        let local =
            |body: RigidBodyHandle| world.bodies[body].position().inverse_transform_point(at);
        let hinge = RevoluteJointBuilder::new()
            .local_anchor1(local(first))
            .local_anchor2(local(second));
        world.insert_impulse_joint(first, second, hinge.contacts_enabled(false));
    }
    (0..FRAMES).for_each(|_| world.step());
    let moved = bodies.iter().zip(&race.planks).map(|(&body, plank)| Plank {
        center: world.bodies[body].translation(),
        angle: world.bodies[body].rotation().angle(),
        ..*plank
    });
    moved.collect()
}

/// The widest gap at a hinge, or else the deepest overlap of two planks, in percent of a plank's thickness.
fn give(race: &Race, planks: &[Plank]) -> f32 {
    let widest = if race.hinges.is_empty() {
        let pairs = (0..planks.len())
            .flat_map(|at| planks[..at].iter().map(move |other| (&planks[at], other)));
        pairs
            .map(|(a, b)| a.depth_of(b).min(b.depth_of(a)))
            .fold(0.0, f32::max)
    } else {
        let end = |plank: &Plank, side: f32| plank.place(Vector::X * side * plank.half.x);
        let pairs = planks[..race.hinges.len() - 1].windows(2);
        pairs
            .map(|pair| end(&pair[0], 1.0).distance(end(&pair[1], -1.0)))
            .fold(0.0, f32::max)
    };
    100.0 * widest / (2.0 * planks[0].half.y)
}

fn main() {
    let races = [
        ("150 planks", heap(150, 6, 0)),
        ("1,500 planks", heap(1500, 30, 0)),
        ("150 planks in 8,000 grains", heap(150, 30, 60)),
        ("a bridge of 20", bridge(20)),
        ("a bridge of 200", bridge(200)),
    ];
    println!("{} threads\n", rayon::current_num_threads());
    println!("| scene | solver | ms a frame | against Jostle | give % |\n|---|---|--:|--:|--:|");
    for (name, race) in races {
        let mut ours = None;
        let mut time = |solver: &str, run: &dyn Fn() -> Vec<Plank>| {
            let start = Instant::now();
            let planks = run();
            let ms = 1e3 * start.elapsed().as_secs_f64() / FRAMES as f64;
            let (ratio, give) = (ms / *ours.get_or_insert(ms), give(&race, &planks));
            println!("| {name} | {solver} | {ms:.2} | {ratio:.1}× | {give:.2} |");
            give
        };
        let firmness = time("Jostle", &|| {
            with_jostle(&race).expect("the race is a valid scene")
        });
        time("Rapier, defaults", &|| with_rapier(&race, None));
        // A bridge gets more iterations until it is as firm.
        for iterations in [12, 24, 48, 96] {
            let solver = format!("Rapier, {iterations} iterations");
            if time(&solver, &|| with_rapier(&race, Some(iterations))) <= firmness
                || race.hinges.is_empty()
            {
                break;
            }
        }
    }
}
