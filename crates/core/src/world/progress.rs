//! The solver's own state, which only an exact resume needs. Everything that comes back in is checked.

use glam::{DVec2, Vec2};

use super::World;
use super::body_state::BodyProgress;
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::ids::BallId;
use crate::base::limits;
use crate::base::order::Order;
use crate::base::wide::BLOCK;
use crate::model::Model;
use crate::model::balls::flags::{IN_ISLAND, NEWBORN, are_set};
use crate::model::balls::{Balls, Columns, GONE, NO_CONTACTS, NONE};
use crate::model::edits::{Edit, EditLog};
use crate::model::event::Target;
use crate::model::liquid::REACH;
use crate::model::settings::Broadphase;
use crate::neighbours::shear::{Sheared, reversed};
use crate::neighbours::{Debt, Neighbours};
use crate::notes::{COLUMN_COUNT, Noted, Notes};
use crate::physics::solid_link::Memory;
use crate::step::bodies::touch::BodyMemory;
use crate::step::control::SubstepControl;
pub use crate::step::supports::SupportState;
use crate::step::supports::{Support, Supports};

/// All of it that is small.
#[derive(Debug)]
pub struct Progress {
    /// What the choice of substeps remembers.
    pub control: Vec<f32>,
    /// Whether the neighbour lists would have served the next substep.
    pub lists_are_current: bool,
    /// Whether they were made with a thin skin.
    pub has_thin_skin: bool,
    /// The rows that the last sort filed, and how many rows have been vacated since.
    pub sorted_rows: usize,
    /// See `sorted_rows`.
    pub vacated: usize,
    /// What it has cost to put off the next sort.
    pub debt: [u32; 3],
    /// The length of the last substep.
    pub dt: f32,
    /// The shear of the pairs that the lists lack.
    pub patch_shear: Vec<ShearState>,
    /// For each column, whether it is in use.
    pub columns: Vec<bool>,
    /// Whether the obstacles that stand still have been edited since the last frame.
    pub segments_are_edited: bool,
    /// A box around the obstacles that have been placed since then.
    pub placed: Option<[[f64; 2]; 2]>,
    /// And one around where sensors have changed.
    pub sensed: Option<[[f64; 2]; 2]>,
    /// And one around where a sleeping solid link may have lost what it lay on or carried.
    pub freed: Option<[[f64; 2]; 2]>,
    /// The pairs of rings that cross.
    pub tangles: Vec<[usize; 2]>,
    /// The ids of the pairs of balls that were reported to strike in the last frame.
    pub recent_impacts: Vec<[u64; 2]>,
    /// The pushes of walls and solid links as the last frame ended.
    pub supports: Vec<SupportState>,
    /// For contacts of solid links: what names each, and the bits of its shear and its allowance.
    pub memories: Vec<([u64; 3], [u32; 2])>,
    /// The loads of the bodies' contacts.
    pub bodies: BodyProgress,
}

/// A row as the solver holds it: its ball's place in id order, if it has one, then the bits of its columns.
pub type RowState = [u32; 1 + COLUMN_COUNT];
/// Two rows, and the bits of their contact's shear as the first sees it.
pub type ShearState = [u32; 4];

/// The solver's state, with its rows and the shear of its listed pairs.
pub fn progress(
    World { model, solver, .. }: &World,
) -> (Progress, impl Iterator<Item = RowState>, Vec<ShearState>) {
    let balls = &model.balls;
    let notes = solver.notes.up_to_date(model);
    let neighbours = &solver.neighbours;
    let as_state =
        |([a, b], [slide, roll]): Sheared| [a as u32, b as u32, slide.to_bits(), roll.to_bits()];
    let is_live =
        |&[a, b, ..]: &ShearState| [a, b].iter().all(|&row| balls.slots[row as usize] != NONE);
    let mut shear: Vec<_> = neighbours.sheared().map(as_state).filter(is_live).collect();
    shear.order();
    let between_balls = |&(ball, target): &(BallId, Target)| match target {
        Target::Ball(other) => Some([ball.0, other.0]),
        _ => None,
    };
    let Debt {
        substeps,
        total,
        pairs,
    } = neighbours.debt;
    let memories = solver.links.memories().all().iter();
    let memories = memories.map(|&(key, it)| (key, [it.shear, it.allowance].map(f32::to_bits)));
    let progress = Progress {
        control: solver.control.to_numbers().into(),
        lists_are_current: neighbours.is_current(&model.edits)
            && model.settings.broadphase == Broadphase::Grid,
        has_thin_skin: neighbours.has_thin_skin,
        sorted_rows: balls.sorted_rows,
        vacated: balls.vacated,
        debt: [substeps, total, pairs].map(|count| count as u32),
        dt: neighbours.dt,
        patch_shear: neighbours
            .patch
            .shear
            .iter()
            .copied()
            .map(as_state)
            .filter(is_live)
            .collect(),
        columns: Noted::of(model, &notes)
            .into_array()
            .map(|column| !column.is_empty())
            .into(),
        segments_are_edited: model.edits.has(Edit::Segments),
        placed: model.edits.placed.map(|corners| corners.map(Into::into)),
        sensed: model.edits.sensed.map(|corners| corners.map(Into::into)),
        freed: model.edits.freed.map(|corners| corners.map(Into::into)),
        tangles: model.links.tangles.clone(),
        recent_impacts: solver
            .report
            .recent_impacts
            .iter()
            .filter_map(between_balls)
            .collect(),
        memories: memories.collect(),
        bodies: solver.bodies.memory.to_state(),
        supports: solver
            .report
            .supports
            .all()
            .iter()
            .map(|support| support.to_state())
            .collect(),
    };
    (progress, rows(balls, notes), shear)
}

fn rows(balls: &Balls, notes: Notes) -> impl Iterator<Item = RowState> {
    let mut ranks = vec![NONE; balls.directory.details.len()];
    balls
        .directory
        .live_slots()
        .zip(0..)
        .for_each(|(slot, rank)| ranks[slot as usize] = rank);
    (0..balls.row_count()).map(move |row| {
        let rank = ranks
            .get(balls.slots[row] as usize)
            .copied()
            .unwrap_or(NONE);
        let mut state = [rank; 1 + COLUMN_COUNT];
        let values = Noted {
            balls: balls.columns.get(row),
            notes: notes.get(row),
        };
        state[1..].copy_from_slice(&values.into_array().map(f32::to_bits));
        state
    })
}

/// The stretch that each link keeps from being stiffened, in order of id.
pub fn creep(world: &World) -> impl Iterator<Item = f32> {
    world.model.links.with_sides().map(|link| link.creep)
}

fn mismatch() -> Error {
    error(
        ErrorKind::Invalid,
        "the solver's state does not match the balls",
    )
}

fn require(holds: bool) -> Result<()> {
    holds.then_some(()).ok_or_else(mismatch)
}

/// Gives a world that has just been assembled the solver's state that was saved with it.
pub fn resume(
    world: &mut World,
    progress: Progress,
    rows: impl Iterator<Item = RowState>,
    shear: impl Iterator<Item = ShearState>,
    creep: impl Iterator<Item = f32>,
) -> Result<()> {
    let workers = world.one_thread();
    let World { model, solver, .. } = world;
    model.balls.moves.clear();
    let mut filed = checked_rows(&mut model.balls, rows)?;
    let row_count = filed.len();
    require(
        progress.sorted_rows <= row_count
            && progress.sorted_rows.is_multiple_of(BLOCK)
            && progress.vacated <= row_count,
    )?;
    let unfiled = filed.split_off(progress.sorted_rows);
    require(
        unfiled.iter().all(|(_, values)| values.radius > 0.0)
            && (0.0..f32::MAX).contains(&progress.dt),
    )?;
    require(has_whole_sets(
        &progress.columns,
        filed.iter().chain(&unfiled),
    ))?;
    restore_links(model, &progress.tangles, creep)?;

    let mut shear = checked_shear(row_count, shear)?;
    let mut patch_shear = checked_shear(row_count, progress.patch_shear.iter().copied())?;
    if !progress.lists_are_current {
        let patched = patch_shear.drain(..);
        shear.extend(patched.flat_map(|contact| [contact, reversed(contact)]));
    }
    solver.neighbours = Neighbours::with_shear(shear.into_iter());
    let neighbours = &mut solver.neighbours;
    neighbours.dt = progress.dt;
    neighbours.has_thin_skin = progress.has_thin_skin;

    push_rows(
        &mut model.balls,
        &mut solver.notes,
        filed,
        &progress.columns,
    );
    require(!progress.lists_are_current || neighbours.repeat_sort(model, workers))?;
    push_rows(
        &mut model.balls,
        &mut solver.notes,
        unfiled,
        &progress.columns,
    );
    model.balls.sorted_rows = progress.sorted_rows;
    model.balls.vacated = progress.vacated;
    model.balls.any_newborn = (0..row_count).any(|row| model.balls.columns.is_newborn(row));
    let [substeps, total, pairs] = progress.debt.map(|count| count as usize);
    neighbours.debt = Debt {
        substeps,
        total,
        pairs,
    };
    neighbours.patch.shear = patch_shear;
    neighbours.cover_unfiled(model);
    neighbours.measure_drift(model, workers, &mut |_| {});

    model.edits = EditLog::default();
    model.edits.placed = progress.placed.map(|corners| corners.map(DVec2::from));
    model.edits.sensed = progress.sensed.map(|corners| corners.map(DVec2::from));
    model.edits.freed = progress.freed.map(|corners| corners.map(DVec2::from));
    if progress.segments_are_edited {
        model.edits.record(Edit::Segments);
    }
    let as_impact = |&[a, b]: &[u64; 2]| (BallId(a), Target::Ball(BallId(b)));
    solver.report.recent_impacts = progress.recent_impacts.iter().map(as_impact).collect();
    solver.report.supports =
        Supports::new(progress.supports.iter().map(Support::from_state).collect());
    let memories = progress.memories.iter().map(|&(key, bits)| {
        let [shear, allowance] = bits.map(f32::from_bits);
        (key, Memory { shear, allowance })
    });
    solver.links.memories_mut().refill(memories);
    solver.bodies.memory = BodyMemory::from_state(&progress.bodies).ok_or_else(mismatch)?;
    solver.control = SubstepControl::from_numbers(&progress.control).ok_or_else(mismatch)?;
    Ok(())
}

/// A slot, and what its ball's row holds.
type Row = (u32, Noted<f32>);

/// Takes away the balls' rows, which are in order of id, and returns the saved ones if they describe the same balls.
fn checked_rows(balls: &mut Balls, rows: impl Iterator<Item = RowState>) -> Result<Vec<Row>> {
    let physical = std::mem::take(&mut balls.columns);
    let mut unseen = std::mem::take(&mut balls.slots);
    let checked = rows.map(|[slot, bits @ ..]| {
        let values = Noted::from_array(bits.map(f32::from_bits));
        let is_new = unseen
            .get_mut(slot as usize)
            .is_some_and(|seen| std::mem::replace(seen, NONE) != NONE);
        let is_right = if slot == NONE {
            is_empty_row(values.balls)
        } else {
            is_new && is_same_ball(values.balls, physical.get(slot as usize))
        };
        let mut numbers = values;
        numbers.contact_radius = 0.0;
        let is_finite = numbers.into_array().into_iter().all(f32::is_finite);
        require(is_right && is_finite).map(|()| (slot, values))
    });
    let checked = checked.collect::<Result<Vec<Row>>>()?;
    require(unseen.iter().all(|&slot| slot == NONE)).map(|()| checked)
}

/// Whether the columns that go together are in use together, and no row has a value in any other.
fn has_whole_sets<'a>(in_use: &[bool], mut rows: impl Iterator<Item = &'a Row>) -> bool {
    let Ok(in_use) = <[bool; COLUMN_COUNT]>::try_from(in_use) else {
        return false;
    };
    let used = Noted::from_array(in_use.map(f32::from));
    let fits = |(_, values): &Row| {
        values
            .into_array()
            .into_iter()
            .zip(in_use)
            .all(|(value, used)| used || value == 0.0)
            && (used.notes.imbalance_x > 0.0 || !are_set(values.flags, IN_ISLAND))
    };
    used.notes.surplus_x == used.notes.surplus_y
        && [used.notes.imbalance_y, used.notes.imbalance_turn] == [used.notes.imbalance_x; 2]
        && [used.notes.sensed_x, used.notes.sensed_y] == [used.notes.leeway; 2]
        && used.push_x == used.push_y
        && [used.angle, used.spin] == [used.turn_weight; 2]
        && [
            used.viscosity,
            used.surface_tension,
            used.notes.squeeze,
            used.notes.slack,
            used.notes.pressure,
            used.notes.lasting_squeeze,
            used.notes.lift,
        ] == [used.reach; 7]
        && rows.all(fits)
}

fn is_empty_row(row: Columns<f32>) -> bool {
    let is_padding = row.radius == 0.0 && row.contact_radius == 0.0;
    let is_vacated =
        (limits::RADIUS[0]..=limits::RADIUS[1]).contains(&row.radius) && row.contact_radius <= GONE;
    (is_padding || is_vacated)
        && (0.0..=REACH * row.radius).contains(&row.reach)
        && row.inverse_mass == 0.0
        && [row.offset, row.velocity] == [[0.0; 2]; 2]
        && !are_set(row.flags, NEWBORN)
}

fn is_same_ball(saved: Columns<f32>, physical: Columns<f32>) -> bool {
    let traits = |ball: Columns<f32>| {
        let position = Vec2::from(ball.anchor) + Vec2::from(ball.offset);
        let collides = ball.contact_radius != NO_CONTACTS;
        (
            position,
            ball.velocity,
            ball.radius,
            ball.inverse_mass,
            collides,
            [
                ball.angle,
                ball.turn_weight,
                ball.reach.max(ball.radius),
                ball.viscosity,
                ball.surface_tension,
            ],
        )
    };
    traits(saved) == traits(physical)
        && saved.friction == physical.friction
        && saved.contact_radius <= saved.radius
        && saved.contact_radius != GONE
}

fn push_rows(balls: &mut Balls, notes: &mut Notes, rows: Vec<Row>, in_use: &[bool]) {
    let len = balls.row_count() + rows.len();
    let columns = Noted {
        balls: balls.columns.each_mut(),
        notes: notes.each_mut(),
    };
    columns
        .into_array()
        .into_iter()
        .zip(in_use)
        .filter(|&(_, &in_use)| in_use)
        .for_each(|(column, _)| column.resize(len));
    balls.columns.resize(len);
    notes.resize(len);
    for (slot, values) in rows {
        balls.columns.set(balls.row_count(), values.balls);
        notes.set(balls.row_count(), values.notes);
        if slot != NONE {
            balls.directory.set_row(slot, balls.row_count());
        }
        balls.slots.push(slot);
    }
}

fn restore_links(
    model: &mut Model,
    tangles: &[[usize; 2]],
    creep: impl Iterator<Item = f32>,
) -> Result<()> {
    require(
        tangles.is_sorted()
            && tangles
                .iter()
                .all(|&[a, b]| a <= b && b < model.links.rings.len()),
    )?;
    model.links.set_tangles(tangles.into());
    model
        .links
        .records
        .iter_mut()
        .zip(creep)
        .for_each(|(link, creep)| link.creep = creep);
    require(model.links.iter().all(|link| link.creep.is_finite()))
}

fn checked_shear(
    row_count: usize,
    shear: impl Iterator<Item = ShearState>,
) -> Result<Vec<Sheared>> {
    let checked = shear.map(|[a, b, bits @ ..]| {
        require(a != b && (a.max(b) as usize) < row_count)
            .map(|()| ([a as usize, b as usize], bits.map(f32::from_bits)))
    });
    checked.collect()
}
