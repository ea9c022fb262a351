//! The solver's own state, which only an exact resume needs. Everything that comes back in is checked.

use glam::Vec2;

use super::World;
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::ids::BallId;
use crate::model::balls::{COLUMN_COUNT, Columns, NO_CONTACTS, NONE};
use crate::model::edits::{Edit, EditLog};
use crate::model::event::Target;
use crate::neighbours::shear::ShearHistory;
use crate::neighbours::{Neighbours, Validity};
use crate::step::control::SubstepControl;

/// All of it but the rows and the shear.
#[derive(Debug)]
pub struct Progress {
    /// What the choice of substeps remembers.
    pub control: Vec<f32>,
    /// Whether the neighbour lists would have served the next substep.
    pub lists_are_current: bool,
    /// Whether an obstacle has been placed since the last frame.
    pub obstacles_are_edited: bool,
    /// The first row that holds a newborn ball.
    pub first_newborn: usize,
    /// The ids of the pairs of balls that were reported to strike in the last frame.
    pub recent_impacts: Vec<[u64; 2]>,
}

/// A ball as the solver holds it: its place in id order, then the bits of its columns.
pub type RowState = [u32; 1 + COLUMN_COUNT];
/// Two rows, and the bits of their contact's shear.
pub type ShearState = [u32; 3];

/// For each item, how many before it are kept.
fn ranks(kept: impl Iterator<Item = bool>) -> Vec<u32> {
    let mut count = 0;
    let rank = |kept: bool| {
        count += u32::from(kept);
        count - u32::from(kept)
    };
    kept.map(rank).collect()
}

/// The solver's state, without the rows and slots of removed balls.
pub fn progress(
    World { model, solver, .. }: &World,
) -> (Progress, impl Iterator<Item = RowState>, Vec<ShearState>) {
    let balls = &model.balls;
    let all_slots = 0..balls.directory.details.len() as u32;
    let slot_ranks = ranks(all_slots.map(|slot| balls.directory.is_live(slot)));
    let row_ranks = ranks(balls.slots.iter().map(|&slot| slot != NONE).chain([false]));
    let is_live = |row: &usize| balls.slots[*row] != NONE;

    let rows = (0..balls.row_count()).filter(is_live).map(move |row| {
        let mut state = [slot_ranks[balls.slots[row] as usize]; 1 + COLUMN_COUNT];
        state[1..].copy_from_slice(&balls.columns.get(row).into_array().map(f32::to_bits));
        state
    });

    let mut shear: Vec<ShearState> = Vec::new();
    solver.neighbours.visit_shear(|rows @ [a, b], held| {
        if rows.iter().all(is_live) {
            shear.push([row_ranks[a], row_ranks[b], held.to_bits()]);
        }
    });
    shear.sort_unstable();

    let between_balls = |&(ball, target): &(BallId, Target)| match target {
        Target::Ball(other) => Some([ball.0, other.0]),
        _ => None,
    };
    let progress = Progress {
        control: solver.control.to_numbers().into(),
        lists_are_current: solver.neighbours.validity(model.edits) <= Validity::Restored,
        obstacles_are_edited: model.edits.has_any(&[Edit::Obstacles]),
        first_newborn: row_ranks[balls.first_newborn] as usize,
        recent_impacts: solver
            .report
            .recent_impacts
            .iter()
            .filter_map(between_balls)
            .collect(),
    };
    (progress, rows, shear)
}

fn mismatch() -> Error {
    error(
        ErrorKind::Invalid,
        "the solver's state does not match the balls",
    )
}

/// Gives a world that has just been assembled the solver's state that was saved with it.
pub fn resume(
    World { model, solver, .. }: &mut World,
    progress: Progress,
    rows: impl ExactSizeIterator<Item = RowState>,
    shear: impl Iterator<Item = ShearState>,
) -> Result<()> {
    let balls = &mut model.balls;
    let count = balls.row_count();
    if rows.len() != count || progress.first_newborn > count {
        return Err(mismatch());
    }
    // So far the rows are in order of id.
    let physical = std::mem::take(&mut balls.columns);
    let mut unseen = std::mem::take(&mut balls.slots);
    for [slot, bits @ ..] in rows {
        let values = Columns::from_array(bits.map(f32::from_bits));
        let is_new = unseen
            .get_mut(slot as usize)
            .is_some_and(|seen| std::mem::replace(seen, NONE) != NONE);
        if !is_new || !is_same_ball(values, physical.get(slot as usize)) {
            return Err(mismatch());
        }
        balls.push_row(slot, values);
    }
    balls.first_newborn = progress.first_newborn;
    model.edits = EditLog::default();
    if progress.obstacles_are_edited {
        model.edits.record(Edit::Obstacles);
    }

    let as_impact = |[a, b]: [u64; 2]| (BallId(a), Target::Ball(BallId(b)));
    solver.control = SubstepControl::from_numbers(&progress.control).ok_or_else(mismatch)?;
    solver.neighbours =
        Neighbours::restored(progress.lists_are_current, shear_history(count, shear)?);
    solver.report.recent_impacts = progress.recent_impacts.into_iter().map(as_impact).collect();
    solver.growing = true;
    Ok(())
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
        )
    };
    traits(saved) == traits(physical)
}

fn shear_history(
    row_count: usize,
    shear: impl Iterator<Item = ShearState>,
) -> Result<ShearHistory> {
    let shear: Vec<ShearState> = shear.collect();
    if shear
        .iter()
        .any(|&[a, b, _]| a >= b || b as usize >= row_count)
    {
        return Err(mismatch());
    }
    let mut history = ShearHistory::default();
    history.refill(0..row_count, |history| {
        for [a, b, bits] in shear {
            history.insert([a as usize, b as usize], f32::from_bits(bits));
        }
    });
    Ok(history)
}
