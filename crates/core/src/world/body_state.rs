//! A body as plain data: to build one, and for snapshots. Everything that comes in is checked.

use glam::{DVec2, Vec2};

use super::World;
use super::bodies::checked_spin;
use crate::base::error::{ErrorKind, Result, error, over_limit};
use crate::base::ids::{BallId, BodyId, LinkId};
use crate::base::order::Order;
use crate::base::{check, limits};
use crate::model::balls::NO_CONTACTS;
use crate::model::bodies::figure::Figure;
use crate::model::bodies::{Mark, PlacedBody, turn_of};
use crate::model::edits::Edit;
use crate::model::walls::Shape;
use crate::step::bodies::firmness::Firmness;
use crate::step::bodies::touch::{BallTouch, BodyMemory, BodyTouch, Party};

/// A body, whose balls and links exist already.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "as in `Body`")]
pub struct BodyState {
    pub id: u64,
    pub position: [f64; 2],
    pub angle: f64,
    pub velocity: [f32; 2],
    pub spin: f32,
    pub mass: f32,
    /// The root of its inertia over its mass.
    pub gyration: f32,
    pub turns: bool,
    pub tag: u64,
    /// From its centre, as it was built. A body of balls has none.
    pub corners: Vec<[f32; 2]>,
    /// The id of each ball, with its arm: one for each corner, and then any others.
    pub marks: Vec<(u64, [f32; 2])>,
    /// How many of those it was built with. The rest have been fixed to it.
    pub built: usize,
    /// The id of the link from the first of those to the second. Those of the other sides follow it.
    pub first_side: u64,
}

impl BodyState {
    /// All that can be checked without the balls.
    pub fn check(&self) -> Result<()> {
        if self.corners.len() > limits::CORNERS {
            return Err(over_limit(
                "corners",
                self.corners.len(),
                limits::CORNERS,
                "simplify the shape",
            ));
        }
        let numbers = [self.position[0], self.position[1], self.angle].map(|number| number as f32);
        let arms = self.marks.iter().flat_map(|&(_, arm)| arm);
        numbers
            .into_iter()
            .chain(self.velocity)
            .chain(arms)
            .try_for_each(|number| check::finite("position", number).map(drop))?;
        check::finite("spin", self.spin)?;
        checked_spin(self.spin.clamp(-1.0, 1.0), self.turns)?;
        check::positive("mass", self.mass)?;
        check::positive("corners", self.gyration)?;
        if self.corners.is_empty() {
            return Ok(());
        }
        // Counted from the centre, they may be twice as far out as a position.
        let halved = self
            .corners
            .iter()
            .map(|corner| corner.map(|part| 0.25 * part));
        Shape::checked_corners(halved.collect()).map(drop)
    }
}

fn unfit() -> crate::Error {
    error(
        ErrorKind::Invalid,
        "a body does not match its balls and links",
    )
}

/// Makes a body of balls and links.
pub fn add_body(world: &mut World, state: &BodyState) -> Result<BodyId> {
    state.check()?;
    let model = &world.model;
    let mark = |(place, &(ball, arm)): (usize, &(u64, [f32; 2]))| {
        let slot = model.balls.directory.slot(BallId(ball))?;
        let collides =
            model.balls.columns.contact_radius[model.balls.directory.row(slot)] != NO_CONTACTS;
        let is_free = model.bodies.of_slot(slot).is_none();
        is_free
            .then_some(Mark {
                slot,
                arm: arm.into(),
                collides,
                is_added: place >= state.built,
            })
            .ok_or_else(unfit)
    };
    let marks = state
        .marks
        .iter()
        .enumerate()
        .map(mark)
        .collect::<Result<Vec<Mark>>>()?;
    let count = state.corners.len();
    let mut slots: Vec<u32> = marks.iter().map(|mark| mark.slot).collect();
    slots.order();
    slots.dedup();
    let is_whole = (count..=count + usize::from(count > 0)).contains(&state.built)
        && (state.built.max(1)..=state.built + limits::FIXED_BALLS).contains(&marks.len())
        && slots.len() == marks.len();
    if !is_whole || !(model.bodies.next_id..1 << 47).contains(&state.id) {
        return Err(unfit());
    }
    let side = |corner: usize| {
        let index = model
            .links
            .index(LinkId(state.first_side.saturating_add(corner as u64)))?;
        let ends = [marks[corner].slot, marks[(corner + 1) % count].slot];
        (model.links.records[index].ends == ends)
            .then_some(index)
            .ok_or_else(unfit)
    };
    let sides = (0..count).map(side).collect::<Result<Vec<usize>>>()?;
    let body = PlacedBody {
        id: BodyId(state.id),
        position: DVec2::from(state.position),
        angle: state.angle,
        turn: turn_of(state.angle),
        velocity: state.velocity.into(),
        spin: state.spin,
        mass: state.mass,
        gyration: state.gyration,
        turns: state.turns,
        group: model.balls.directory.group(marks[0].slot),
        collides: marks[..count].iter().any(|mark| mark.collides),
        tag: state.tag,
        figure: match count {
            0 => Figure::without_outline(
                model.balls.columns.radius[model.balls.directory.row(marks[0].slot)],
            ),
            _ => Figure::new(state.corners.iter().copied().map(Vec2::from).collect()),
        },
        built: state.built,
        marks,
        first_side: LinkId(state.first_side),
    };
    if body.figure.pieces.is_empty() && count > 0 {
        return Err(unfit());
    }
    sides
        .into_iter()
        .for_each(|link| world.model.links.set_side(link, true));
    for mark in &body.marks[..body.built] {
        world.set_contact_radius(mark.slot, false);
        world.model.edits.record(Edit::Links);
    }
    world.model.bodies.add(body);
    Ok(BodyId(state.id))
}

/// The bodies, in order of id.
pub fn body_states(world: &World) -> impl Iterator<Item = BodyState> {
    let ball = |mark: &Mark| world.model.balls.directory.details(mark.slot).id.0;
    world.model.bodies.iter().map(move |body| BodyState {
        id: body.id.0,
        position: body.position.into(),
        angle: body.angle,
        velocity: body.velocity.into(),
        spin: body.spin,
        mass: body.mass,
        gyration: body.gyration,
        turns: body.turns,
        tag: body.tag,
        corners: body.figure.corners.iter().map(Vec2::to_array).collect(),
        marks: body
            .marks
            .iter()
            .map(|mark| (ball(mark), mark.arm.into()))
            .collect(),
        built: body.built,
        first_side: body.first_side.0,
    })
}

/// The solver's [`BodyMemory`], with its numbers as bits.
pub type BodyProgress = (
    [u32; 2],
    Vec<(u64, u32, [u64; 3], [u32; 11], bool)>,
    Vec<(u64, [u64; 3], [u32; 3])>,
    Vec<(u64, [u32; 2])>,
    Vec<(u64, [u64; 3], [u32; 2])>,
);

impl BodyMemory {
    pub(super) fn to_state(&self) -> BodyProgress {
        let bits = |vector: Vec2| vector.to_array().map(f32::to_bits);
        let bodies = self.bodies.iter().map(|touch| {
            let BodyTouch {
                normal,
                arms: [a, b],
                gaps,
                pushes,
                grip,
                ..
            } = *touch;
            let numbers = [
                normal.x, normal.y, a.x, a.y, b.x, b.y, gaps[0], gaps[1], pushes[0], pushes[1],
                grip,
            ];
            (
                touch.body.0,
                touch.piece,
                touch.other.to_words(),
                numbers.map(f32::to_bits),
                touch.is_spent,
            )
        });
        let balls = self.balls.iter().map(|touch| {
            (
                touch.ball,
                touch.other.to_words(),
                touch.forces.map(f32::to_bits),
            )
        });
        let pins = self.pins.iter().map(|&(ball, force)| (ball, bits(force)));
        let crossings = self
            .crossings
            .iter()
            .map(|&((body, other), way)| (body.0, other.to_words(), bits(way)));
        (
            [self.firmness.steps.to_bits(), self.firmness.idle_frames],
            bodies.collect(),
            balls.collect(),
            pins.collect(),
            crossings.collect(),
        )
    }

    pub(super) fn from_state(
        (firmness, bodies, balls, pins, crossings): &BodyProgress,
    ) -> Option<Self> {
        let vector = |bits: [u32; 2]| Vec2::from(bits.map(f32::from_bits));
        let bodies = bodies.iter().map(|&(body, piece, other, bits, is_spent)| {
            let [
                nx,
                ny,
                ax,
                ay,
                bx,
                by,
                gap,
                second_gap,
                push,
                second_push,
                grip,
            ] = bits.map(f32::from_bits);
            Some(BodyTouch {
                body: BodyId(body),
                piece,
                other: Party::from_words(other)?,
                normal: Vec2::new(nx, ny),
                arms: [Vec2::new(ax, ay), Vec2::new(bx, by)],
                gaps: [gap, second_gap],
                pushes: [push, second_push],
                grip,
                is_spent,
            })
        });
        let balls = balls.iter().map(|&(ball, other, bits)| {
            Some(BallTouch {
                ball,
                other: Party::from_words(other)?,
                forces: bits.map(f32::from_bits),
            })
        });
        let crossings = crossings.iter().map(|&(body, other, way)| {
            Some(((BodyId(body), Party::from_words(other)?), vector(way)))
        });
        Some(Self {
            firmness: Firmness {
                steps: Some(f32::from_bits(firmness[0]))
                    .filter(|it| (0.0..=limits::AUTO_SUBSTEPS as f32).contains(it))?,
                idle_frames: firmness[1],
            },
            bodies: bodies.collect::<Option<_>>()?,
            balls: balls.collect::<Option<_>>()?,
            pins: pins
                .iter()
                .map(|&(ball, force)| (ball, vector(force)))
                .collect(),
            crossings: crossings.collect::<Option<_>>()?,
        })
    }
}
