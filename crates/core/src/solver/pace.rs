//! Chooses the number of substeps from the state alone.
//!
//! Overlap and strain go with the square of the substep, so what was measured at one count gives the count that
//! would meet a target. A blow squeezes a pile far more than its weight does, and a pile rings; following either
//! would waste substeps and feed the ringing. So the depth predicts the count, and the measurements of the last few
//! seconds only bound it.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::limits::AUTO_SUBSTEPS;
use crate::links::pull::Strain;
use crate::parallel::{Crew, runs};
use crate::rows::Columns;
use crate::simd::{LANES, load, max, only, splat};
use crate::world::World;

const FEWEST: f32 = 4.0;
/// Targets for the mean overlap, as shares of a diameter: at rest, and in full flow.
const RESTING_OVERLAP: f32 = 0.003;
const FLOWING_OVERLAP: f32 = 0.0042;
/// Full flow is an RMS speed of this many radii a frame, or this share of √(gravity × mean depth) if that is more.
const FLOWING: f32 = 0.08;
/// The target for the most squeezed ball's contacts, on average.
const WORST_OVERLAP: f32 = 0.045;
/// Past this a ball is being crushed, which cannot wait.
const CRUSHED: f32 = 0.12;
const MEAN_STRAIN: f32 = 0.003;
const WORST_STRAIN: f32 = 0.02;
/// Radii that a ball may travel in a substep, and the most substeps that speed alone may ask for.
const TRAVEL: f32 = 0.4;
const MOST_FOR_SPEED: f32 = 32.0;
/// A resting pile overlaps by this times gravity × mean depth × dt² / diameter², relative to a ball's diameter.
const PILE_OVERLAP: f32 = 1.45;
/// The least and the greatest rise of the firmness in a frame, and its fall. A pile rings if its stiffness jumps.
const RISE: [f32; 2] = [0.002, 0.4];
const FALL: [f32; 2] = [0.002, 0.02];
/// Measurements count for between one and two spells of this many frames.
const SPELL: u64 = 90;

/// The extremes of the substeps that were asked for during a spell.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Spell {
    contacts: [f32; 2],
    links: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Pace {
    pub substeps: u32,
    /// Contacts are as stiff as this many substeps allow. Unlike `substeps` it changes smoothly. Zero at first.
    pub firmness: f32,
    /// Whether the state asked for more than the cap.
    pub capped: bool,
    /// How many times more substeps the links asked for in the last frame.
    link_factor: f32,
    /// This spell and the one before.
    spells: [Spell; 2],
}

impl Default for Pace {
    fn default() -> Self {
        Self { substeps: FEWEST as u32, firmness: 0.0, capped: false, link_factor: 0.0, spells: Default::default() }
    }
}

/// Totals and extremes over a run of rows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Survey {
    rows: Range<usize>,
    free: f32,
    radius: f32,
    /// Gravity × height.
    potential: f32,
    least_potential: f32,
    contacts: f32,
    overlap: f32,
    worst_overlap: f32,
    /// In radii per second.
    top_speed: f32,
    squared_speed: f32,
}

impl Survey {
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, rows: &Columns<&[f32]>, gravity: Vec2) {
        let (zero, one, rows) = (splat(simd, 0.0), splat(simd, 1.0), rows.slice(self.rows.clone()));
        let [mut free, mut radii, mut potential, mut contacts, mut overlap, mut worst, mut speed, mut speeds] =
            [zero; 8];
        let mut lowest = splat(simd, f32::MIN);
        let rows = rows.vectors();
        for at in 0..rows.radius.len() {
            let (radius, is_free) = (load(simd, &rows.radius[at]), load(simd, &rows.inverse_mass[at]).simd_gt(0.0));
            let per_radius = only(radius.simd_gt(0.0), one / radius);
            let depth = load(simd, &rows.anchor[0][at]) * gravity.x + load(simd, &rows.anchor[1][at]) * gravity.y;
            let (crowd, squeeze) = (load(simd, &rows.crowd[at]), load(simd, &rows.squeeze[at]) * per_radius * 0.5);
            let (vx, vy) =
                (load(simd, &rows.velocity[0][at]) * per_radius, load(simd, &rows.velocity[1][at]) * per_radius);
            (free, radii, potential) =
                (free + only(is_free, one), radii + only(is_free, radius), potential - only(is_free, depth));
            (contacts, overlap, speeds) = (contacts + crowd, overlap + squeeze, speeds + (vx * vx + vy * vy));
            (worst, speed) = (max(squeeze / max(crowd, one), worst), max(vx * vx + vy * vy, speed));
            lowest = is_free.select(max(depth, lowest), lowest);
        }
        let greatest = |lanes: [f32; LANES]| lanes.into_iter().fold(f32::MIN, f32::max);
        [self.free, self.radius, self.potential, self.contacts, self.overlap, self.squared_speed] =
            [*free, *radii, *potential, *contacts, *overlap, *speeds].map(|lanes| lanes.iter().sum());
        (self.least_potential, self.worst_overlap, self.top_speed) =
            (-greatest(*lowest), greatest(*worst), greatest(*speed).sqrt());
    }

    fn merged(self, other: &Self) -> Self {
        Self {
            rows: 0..other.rows.end,
            free: self.free + other.free,
            radius: self.radius + other.radius,
            potential: self.potential + other.potential,
            least_potential: self.least_potential.min(other.least_potential),
            contacts: self.contacts + other.contacts,
            overlap: self.overlap + other.overlap,
            worst_overlap: self.worst_overlap.max(other.worst_overlap),
            top_speed: self.top_speed.max(other.top_speed),
            squared_speed: self.squared_speed + other.squared_speed,
        }
    }

    /// √(gravity × mean depth), in radii per second.
    fn depth_speed(&self) -> f32 {
        ((self.potential / self.free - self.least_potential).max(0.0).sqrt() * self.free / self.radius).max(0.0)
    }

    /// The firmness that the balls would need if they all lay in one pile as deep as they are spread now.
    fn firmness_for_depth(&self, frame_rate: f32, target: f32) -> f32 {
        (PILE_OVERLAP / target).sqrt() * 0.5 * self.depth_speed() / frame_rate
    }
}

impl Pace {
    pub fn stiffness(&self) -> f32 {
        let share = (self.firmness / self.substeps as f32).min(1.0);
        share * share
    }

    pub fn note_links(&mut self, strain: Strain, solid_overlap: f32) {
        let mean = strain.total / strain.taut.max(1.0);
        let excess = (mean / MEAN_STRAIN).max(strain.worst / WORST_STRAIN).max(solid_overlap / CRUSHED);
        self.link_factor = excess.sqrt().min(AUTO_SUBSTEPS as f32);
    }

    /// The firmness that the contacts and the links call for.
    fn weigh(&mut self, survey: &Survey, frame: u64, frame_rate: f32) -> f32 {
        let flow = ((survey.squared_speed / survey.free.max(1.0)).sqrt()
            / (FLOWING * frame_rate.max(survey.depth_speed())))
        .min(1.0);
        let target = RESTING_OVERLAP + (FLOWING_OVERLAP - RESTING_OVERLAP) * flow;
        let excess = (survey.overlap / survey.contacts.max(1.0) / target).max(survey.worst_overlap / WORST_OVERLAP);
        let contacts = (self.firmness.max(FEWEST) * excess.sqrt()).min(2.0 * AUTO_SUBSTEPS as f32);
        let links = self.substeps as f32 * self.link_factor;
        if frame % SPELL == 0 {
            self.spells = [Spell { contacts: [contacts; 2], links }, self.spells[0]];
        }
        let [now, before] = &mut self.spells;
        *now = Spell {
            contacts: [now.contacts[0].min(contacts), now.contacts[1].max(contacts)],
            links: now.links.max(links),
        };
        let (least, most) = (now.contacts[0].min(before.contacts[0]), now.contacts[1].max(before.contacts[1]));
        let predicted =
            if survey.worst_overlap > CRUSHED { contacts } else { survey.firmness_for_depth(frame_rate, target) };
        predicted.max(least).min(most).max(now.links).max(before.links)
    }

    fn adapt(&mut self, survey: &Survey, frame: u64, frame_rate: f32, wall_speed: f32, spring_rate: f32) {
        let for_speed = ((survey.top_speed + wall_speed) / (TRAVEL * frame_rate)).min(MOST_FOR_SPEED);
        let (now, wanted) = (self.firmness.max(FEWEST), self.weigh(survey, frame, frame_rate).max(for_speed));
        let (whole, rise) = (now.ceil(), wanted / now - 1.0);
        let firmness = if wanted > whole {
            now * (1.0 + (rise * rise).clamp(RISE[0], RISE[1]))
        } else if wanted < 0.95 * (whole - 1.0) {
            now * (1.0 - (-rise * rise * rise).clamp(FALL[0], FALL[1]))
        } else {
            (now * (1.0 + RISE[0])).min(whole)
        };
        let cap = AUTO_SUBSTEPS as f32;
        let needed = firmness.max(for_speed).max(spring_rate / frame_rate);
        self.firmness = firmness.max(FEWEST).min(cap);
        self.capped = needed > cap;
        self.substeps = needed.max(FEWEST).min(cap).ceil() as u32;
    }
}

impl World {
    pub(crate) fn choose_substeps(&mut self, crew: Crew) {
        let solver = &mut self.solver;
        if let Some(substeps) = self.settings.substeps {
            solver.pace = Pace { substeps, firmness: substeps as f32, ..Pace::default() };
            return;
        }
        let ghosts = solver.grid.batches.iter().find(|batch| solver.grid.levels[batch.level].ghosts);
        let colliding = ghosts.map_or(solver.grid.len(), |batch| batch.rows.start);
        let runs = runs(colliding, 4096);
        solver.survey.resize_with(runs.len(), Survey::default);
        solver.survey.iter_mut().zip(runs).for_each(|(survey, run)| survey.rows = run);
        let (rows, gravity) = (self.rows.columns.view(), self.settings.gravity.into());
        crew.each(
            &mut solver.survey,
            |_, survey| dispatch!(crew.instructions.0, simd => survey.take(simd, &rows, gravity)),
        );
        let survey =
            solver.survey.iter().fold(Survey { least_potential: f32::MAX, ..Survey::default() }, Survey::merged);
        let wall_speed = if survey.free > 0.0 { self.walls.top_speed * survey.free / survey.radius } else { 0.0 };
        solver.pace.adapt(
            &survey,
            self.clock.frame,
            self.settings.frame_rate,
            wall_speed,
            self.links.packed.spring_rate,
        );
    }
}
