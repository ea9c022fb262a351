//! Solves the pairs that the lists lack. The batch that found a pair solves it, and sends each ball its part.

use std::cell::RefCell;

use fearless_simd::{dispatch, prelude::*};

use super::contacts::watch::{Flagged, may_strike, part_coincident};
use super::liquid;
use super::records::{WEIGHT_SCALE, spin_fields, traits_of, turning_from_fields};
use super::report::Observations;
use super::substep::{LiquidSettings, Substep};
use super::sums::Sums;
use super::unlisted::{PairCopies, PairVector};
use crate::base::mail::{Mail, Outbox};
use crate::base::parallel::Workers;
use crate::base::wide::{BLOCK, Wide, load, only, positive, spilled, splat, vectors};
use crate::model::Model;
use crate::neighbours::patch::{FoundPairs, Patch};
use crate::neighbours::shear::Sheared;
use crate::neighbours::shear::rows_of;
use crate::notes::{Noted, Notes};
use crate::physics::contact::{BallContact, Pair, RelativeMotion, sharers};
use crate::physics::friction::Grip;
use crate::physics::spin::Surfaces;

/// Fewer pairs than this are not worth other threads.
const PARALLEL_PAIRS: usize = 128;

thread_local! {
    static COPIES: RefCell<PairCopies> = RefCell::default();
}

/// What one batch's pairs have come to, apart from their sums.
#[derive(Clone, Debug, Default)]
struct Findings {
    observations: Observations,
    shear: Vec<Sheared>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct PatchSolver {
    /// What the wet pairs add to their balls' densities.
    pub densities: Mail<f32>,
    /// What all pairs add to their sums.
    pub sums: Mail<Sums<f32>>,
    findings: Vec<Findings>,
}

impl PatchSolver {
    pub fn find_densities(
        &mut self,
        patch: &Patch,
        columns: &Noted<&[f32]>,
        settings: &LiquidSettings,
        workers: Workers,
    ) {
        let workers = workers.parallel_if(patch.wet >= PARALLEL_PAIRS);
        let tasks = if patch.wet > 0 { patch.found.len() } else { 0 };
        self.densities.send_from(tasks, |outboxes| {
            workers.each(outboxes, |batch, outbox| {
                outbox.refill(|outbox| {
                    with_copies(columns, &patch.found[batch].wet, |copies| {
                        dispatch!(workers.instructions.0, simd => {
                            liquid::send_densities(simd, copies, settings, outbox)
                        });
                    });
                });
            });
        });
    }

    pub fn solve(
        &mut self,
        patch: &mut Patch,
        model: &Model,
        notes: &Notes,
        substep: &Substep,
        workers: Workers,
        observations: &mut Observations,
    ) {
        let pairs = patch.contacts + patch.wet;
        let workers = workers.parallel_if(pairs >= PARALLEL_PAIRS);
        let tasks = if pairs > 0 { patch.found.len() } else { 0 };
        self.findings
            .resize_with(tasks.max(self.findings.len()), Findings::default);
        let findings = &mut self.findings[..tasks];
        let columns = Noted::of(model, notes);
        self.sums.send_from(tasks, |outboxes| {
            workers.each((outboxes, &mut *findings), |batch, (outbox, findings)| {
                let task = Task {
                    found: &patch.found[batch],
                    shear: &patch.shear,
                    model,
                    columns: &columns,
                    substep,
                    workers,
                };
                outbox.refill(|outbox| task.solve(outbox, findings));
            });
        });

        patch.shear.clear();
        for findings in findings {
            observations.take_from(&mut findings.observations);
            if !findings.shear.is_empty() {
                patch.shear.append(&mut findings.shear);
            }
        }
        patch.shear.sort_unstable_by_key(rows_of);
    }
}

/// Does nothing if there are no pairs.
fn with_copies(columns: &Noted<&[f32]>, pairs: &[[usize; 2]], work: impl FnOnce(&PairCopies)) {
    if !pairs.is_empty() {
        COPIES.with_borrow_mut(|copies| {
            copies.refill(columns, pairs);
            work(copies);
        });
    }
}

/// One batch's pairs.
struct Task<'a> {
    found: &'a FoundPairs,
    /// That of all batches' pairs in the last substep.
    shear: &'a [Sheared],
    model: &'a Model,
    columns: &'a Noted<&'a [f32]>,
    substep: &'a Substep,
    workers: Workers,
}

/// What a vector of contacts has, besides its balls.
#[derive(Default)]
struct Coefficients {
    friction: [f32; BLOCK],
    restitution: [f32; BLOCK],
    rolling_friction: [f32; BLOCK],
    shear: [[f32; BLOCK]; 2],
}

impl Task<'_> {
    fn solve(&self, outbox: &mut Outbox<Sums<f32>>, findings: &mut Findings) {
        let level = self.workers.instructions.0;
        with_copies(self.columns, &self.found.contacts, |copies| {
            dispatch!(level, simd => self.send_contacts(simd, copies, outbox, findings));
        });
        if let Some(settings) = &self.substep.liquid {
            with_copies(self.columns, &self.found.wet, |copies| {
                dispatch!(level, simd => {
                    liquid::send_pressures(simd, copies, settings, self.substep.viscous_substeps, outbox)
                });
            });
        }
    }

    fn coefficients(&self, pairs: &[[usize; 2]]) -> Coefficients {
        let mut all = Coefficients::default();
        if self.substep.gripping_groups == 0 {
            return all;
        }
        for (lane, rows @ &[a, b]) in pairs.iter().enumerate() {
            let material = self.model.material(a).mixed(self.model.material(b));
            all.friction[lane] = material.friction;
            all.restitution[lane] = material.restitution;
            if material.friction > 0.0 {
                all.rolling_friction[lane] = material.rolling_friction;
                if let Ok(found) = self.shear.binary_search_by_key(rows, |&(rows, _)| rows) {
                    [all.shear[0][lane], all.shear[1][lane]] = self.shear[found].1;
                }
            }
        }
        all
    }

    #[inline(always)]
    fn send_contacts<S: Simd>(
        &self,
        simd: S,
        copies: &PairCopies,
        outbox: &mut Outbox<Sums<f32>>,
        findings: &mut Findings,
    ) {
        let settings = &self.substep.contacts;
        for at in vectors::<S>(copies.len()) {
            let pairs = copies.vector(simd, at, settings.dt);
            let coefficients = self.coefficients(pairs.rows);
            let own = traits_of(simd, &copies.sides[0], at, pairs.scale);
            let other = traits_of(simd, &copies.sides[1], at, pairs.scale);
            let line = part_coincident(simd, pairs.line, pairs.row_vectors);
            let contact = BallContact::new(
                RelativeMotion::new(line, pairs.velocity),
                Pair::of(&own, &other),
                settings.stiffness,
            );
            let restitution = load(simd, &coefficients.restitution, 0);
            let sharers = [
                sharers(simd, load(simd, &copies.sides[0].notes.contact_count, at)).to_float(),
                sharers(simd, load(simd, &copies.sides[1].notes.contact_count, at)).to_float(),
            ];
            let may_strike =
                may_strike::<S>(restitution, sharers, [own.inverse_mass, other.inverse_mass]);
            let mut flagged = Flagged::default();
            let strikes = flagged.watch(&contact, may_strike, pairs.scale, settings);
            flagged.report(|lane| pairs.rows[lane], &mut findings.observations);
            let push = only(!strikes, contact.push());

            let area = pairs.scale * pairs.scale;
            let mut slide = load(simd, &coefficients.shear[0], 0) * area;
            let mut roll = load(simd, &coefficients.shear[1], 0) * area;
            let limit = push * load(simd, &coefficients.friction, 0);
            let mut turns = [splat(simd, 0.0); 2];
            let grip;
            if settings.any_spin {
                let balls = [
                    turning_from_fields(spin_fields(simd, &copies.sides[0], at, settings.dt), &own),
                    turning_from_fields(
                        spin_fields(simd, &copies.sides[1], at, settings.dt),
                        &other,
                    ),
                ];
                let surfaces = Surfaces::new(&contact, balls);
                let twist;
                (grip, twist) = surfaces.grip(&contact, &mut slide, limit);
                let limit = push * load(simd, &coefficients.rolling_friction, 0);
                let rolling = surfaces.resist_rolling(&mut roll, limit);
                for (side, turn) in turns.iter_mut().enumerate() {
                    let radius = load(simd, &copies.sides[side].radius, at) * pairs.scale;
                    let per_radius = splat(simd, 1.0) / radius;
                    *turn = twist.on(side, per_radius) + rolling.on(side, per_radius);
                }
            } else {
                grip = Grip::of(&contact).hold(&mut slide, contact.sliding, limit);
            }

            let [x, y] = contact.away(push, grip);
            let sums = Sums {
                push: [to_world(&pairs, x), to_world(&pairs, y)],
                contact_count: only(
                    contact.counts((sharers[0] + sharers[1]) * 0.5),
                    splat(simd, 1.0),
                ),
                overlap: positive(contact.depth) / pairs.scale,
                turn: to_world(&pairs, turns[1]),
            };
            pairs.send(sums, to_world(&pairs, turns[0]), outbox);
            let held = spilled(slide / area).into_iter().zip(spilled(roll / area));
            let held = pairs.rows.iter().copied().zip(held.map(<[f32; 2]>::from));
            findings
                .shear
                .extend(held.filter(|&(_, shear)| shear != [0.0; 2]));
        }
    }
}

#[inline(always)]
fn to_world<S: Simd>(pairs: &PairVector<'_, S>, impulse: Wide<S>) -> Wide<S> {
    impulse * WEIGHT_SCALE / pairs.scale
}
