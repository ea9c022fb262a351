//! Reads and writes for many balls at once. Arrays are flat, and in order of id.

use jostle_core::internal::{check_ball, check_radii, error, invalid, point, scalar};
use jostle_core::{Ball, BallDef, BallId, ErrorKind, Result};
use jostle_scene::Simulation;
use jostle_scene::internal::{Keys, ball_from_keys, check_room};
use serde_json::Value;

/// The balls for [`add_balls`]. An array other than `positions` is empty, has one value for all, or has one for each.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "as in `BallDef`")]
pub struct NewBalls<'a> {
    /// The keys of a `[[ball]]` that hold for all.
    pub shared: &'a Value,
    pub positions: &'a [f32],
    pub velocity: &'a [f32],
    pub radius: &'a [f32],
    pub mass: &'a [f32],
    pub color: &'a [u8],
}

/// One option of [`NewBalls`].
struct Column<'a, T, const WIDTH: usize>(&'a [[T; WIDTH]]);

impl<'a, T: Copy, const WIDTH: usize> Column<'a, T, WIDTH> {
    fn new(key: &'static str, values: &'a [T], count: usize) -> Result<Self> {
        match values.as_chunks() {
            (whole, []) if whole.len() <= 1 || whole.len() == count => Ok(Self(whole)),
            _ => Err(invalid(
                key,
                format_args!(
                    "has {} numbers; give {WIDTH} for all balls, or {WIDTH} for each of the {count}",
                    values.len()
                ),
            )),
        }
    }

    fn get(&self, index: usize) -> Option<[T; WIDTH]> {
        self.0.get(index).or(self.0.first()).copied()
    }
}

/// Adds all the balls or none, and returns their ids.
pub fn add_balls(simulation: &mut Simulation, new: NewBalls<'_>) -> Result<Vec<u64>> {
    let (positions, []) = new.positions.as_chunks::<2>() else {
        return Err(invalid(
            "positions",
            format_args!(
                "has {} numbers; give an x and a y for each ball",
                new.positions.len()
            ),
        ));
    };
    let count = positions.len();
    let velocity = Column::<_, 2>::new("velocity", new.velocity, count)?;
    let radius = Column::<_, 1>::new("radius", new.radius, count)?;
    let mass = Column::<_, 1>::new("mass", new.mass, count)?;
    let color = Column::<_, 3>::new("color", new.color, count)?;
    let no_keys = Keys::new();
    let template = ball_from_keys(simulation, new.shared.as_object().unwrap_or(&no_keys))?;
    let ball = |index: usize| {
        let mut ball = template.with_position(positions[index]);
        ball = velocity
            .get(index)
            .map_or(ball, |velocity| ball.with_velocity(velocity));
        ball = radius
            .get(index)
            .map_or(ball, |[radius]| ball.with_radius(radius));
        ball = mass.get(index).map_or(ball, |[mass]| ball.with_mass(mass));
        color
            .get(index)
            .map_or(ball, |color| ball.with_color(color))
    };
    let world = simulation.world_mut();
    check_room(world, count as f64, 0.0)?;
    (0..count).try_for_each(|index| check_ball(world, &ball(index)))?;
    if let Some(range) = range_of(new.radius) {
        check_radii(world, group_of(&template), range)?;
    }
    (0..count)
        .map(|index| world.add_ball(ball(index)).map(BallId::serial))
        .collect()
}

fn group_of(ball: &BallDef) -> jostle_core::GroupId {
    jostle_core::internal::ball_properties(ball).2
}

fn range_of(values: &[f32]) -> Option<[f32; 2]> {
    let values = values.iter().copied();
    Some([values.clone().reduce(f32::min)?, values.reduce(f32::max)?])
}

/// How many numbers each ball or body has in the array of this name.
fn width_of(array: &str) -> usize {
    match array {
        "positions" | "velocities" | "forces" => 2,
        "colors" | "poses" => 3,
        _ => 1,
    }
}

/// How many numbers it has in all.
pub fn length_of(simulation: &Simulation, array: &str) -> usize {
    let world = simulation.world();
    width_of(array)
        * if array == "poses" {
            world.body_count()
        } else {
            world.ball_count()
        }
}

fn check_length(simulation: &Simulation, array: &str, length: usize) -> Result<()> {
    let count = simulation.world().ball_count();
    let width = width_of(array);
    if length == length_of(simulation, array) {
        return Ok(());
    }
    Err(error(
        ErrorKind::Invalid,
        format!(
            "the array of {array} has {length} numbers; give {width} for each of the {count} balls"
        ),
    ))
}

fn unknown(array: &str) -> jostle_core::Error {
    error(
        ErrorKind::Invalid,
        format!("there is no array named {array:?}"),
    )
}

fn fill<const WIDTH: usize>(
    simulation: &Simulation,
    out: &mut [f32],
    of: impl Fn(Ball) -> [f32; WIDTH],
) {
    for (place, ball) in out
        .as_chunks_mut()
        .0
        .iter_mut()
        .zip(simulation.world().balls())
    {
        *place = of(ball);
    }
}

/// Fills `out`, which must be just long enough.
pub fn read(simulation: &Simulation, array: &str, out: &mut [f32]) -> Result<()> {
    check_length(simulation, array, out.len())?;
    match array {
        "positions" => fill(simulation, out, |ball| ball.position),
        "velocities" => fill(simulation, out, |ball| ball.velocity),
        "radii" => fill(simulation, out, |ball| [ball.radius]),
        "masses" => fill(simulation, out, |ball| [ball.mass]),
        "angles" => fill(simulation, out, |ball| [ball.angle]),
        "spins" => fill(simulation, out, |ball| [ball.spin]),
        "pressures" => fill(simulation, out, |ball| [ball.pressure]),
        "colors" => fill(simulation, out, |ball| ball.color.map(f32::from)),
        "poses" => {
            for (place, body) in out
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(simulation.world().bodies())
            {
                *place = [body.position[0], body.position[1], body.angle];
            }
        }
        _ => return Err(unknown(array)),
    }
    Ok(())
}

/// Sets something of all balls or of none. `forces` are applied for the next frame.
pub fn write(simulation: &mut Simulation, array: &str, values: &[f32]) -> Result<()> {
    check_length(simulation, array, values.len())?;
    let world = simulation.world_mut();
    let ids: Vec<BallId> = world.balls().map(|ball| ball.id).collect();
    let pairs = values.as_chunks::<2>().0;
    match array {
        "positions" => {
            pairs
                .iter()
                .try_for_each(|&pair| point("position", pair).map(drop))?;
            ids.into_iter()
                .zip(pairs)
                .try_for_each(|(id, &pair)| world.set_position(id, pair))
        }
        "velocities" => {
            pairs
                .iter()
                .try_for_each(|&pair| point("velocity", pair).map(drop))?;
            ids.into_iter()
                .zip(pairs)
                .try_for_each(|(id, &pair)| world.set_velocity(id, pair))
        }
        "forces" => world.apply_forces(|ball| pairs[place_of(&ids, ball.id)]),
        "colors" => {
            for &value in values {
                if !(0.0..=255.0).contains(&scalar("color", value)?) {
                    return Err(invalid(
                        "color",
                        format_args!("must be from 0 to 255, not {value}"),
                    ));
                }
            }
            let colors = values
                .as_chunks::<3>()
                .0
                .iter()
                .map(|color| color.map(|part| part as u8));
            ids.into_iter()
                .zip(colors)
                .try_for_each(|(id, color)| world.set_color(id, color))
        }
        _ => Err(unknown(array)),
    }
}

fn place_of(ids: &[BallId], id: BallId) -> usize {
    // Until a ball is removed, its id is its place.
    let guess = id.serial() as usize;
    if ids.get(guess) == Some(&id) {
        guess
    } else {
        ids.partition_point(|&other| other < id)
    }
}
