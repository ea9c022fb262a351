//! Chooses the number of substeps from the state alone.
//!
//! Overlap and strain go with the square of the substep, so what was measured at one count gives the count that
//! would meet a target. A blow squeezes a pile far more than its weight does, and a pile rings; following either
//! would waste substeps and feed the ringing. So the depth predicts the count, and the measurements of the last few
//! seconds only bound it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::survey::Survey;
use crate::limits::AUTO_SUBSTEPS;
use crate::links::pull::Strain;
use crate::parallel::Crew;
use crate::world::World;

const CAP: f32 = AUTO_SUBSTEPS as f32;
const FEWEST: f32 = 4.0;
/// Targets for the mean overlap, as shares of a diameter: at rest, and in full flow.
const RESTING_OVERLAP: f32 = 0.00285;
const FLOWING_OVERLAP: f32 = 0.0042;
/// Full flow is an RMS speed of this many radii a frame, or this share of √(gravity × mean depth) if that is more.
const FLOWING: f32 = 0.08;
/// The target for the most squeezed ball's contacts, on average.
const WORST_OVERLAP: f32 = 0.045;
/// The target for their sum. A ball wedged into a row has two deep contacts, which its others hide in an average.
const WORST_SQUEEZE: f32 = 0.12;
/// Past this a ball is being crushed, which cannot wait.
const CRUSHED: f32 = 0.12;
const MEAN_STRAIN: f32 = 0.003;
const WORST_STRAIN: f32 = 0.02;
/// Radii that a ball may travel in a substep, and the most substeps that speed alone may ask for.
const TRAVEL: f32 = 0.4;
const MOST_FOR_SPEED: f32 = 32.0;
/// The same for a dense ball's blow. Light balls have to be stiff before it lands, or it sinks deep into them.
const HEAVY_TRAVEL: f32 = 0.15;
const MOST_FOR_WEIGHT: f32 = 96.0;
/// A resting pile overlaps by this times gravity × mean depth × dt² / diameter², relative to a ball's diameter.
const PILE_OVERLAP: f32 = 1.45;
/// The least and the greatest rise of the firmness in a frame, and its fall. A pile rings if its stiffness jumps.
const RISE: [f32; 2] = [0.002, 0.4];
const FALL: [f32; 2] = [0.002, 0.02];
/// The greatest rise for links. Stiffening a stretched link raises its tension, and a jump would tear it.
const LINK_RISE: f32 = 0.04;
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
    /// The same for strings and rods. Zero while there are no links.
    link_firmness: f32,
    /// Whether the state asked for more than the cap.
    pub capped: bool,
    /// How many times firmer the links asked to be in the last frame.
    link_factor: f32,
    /// This spell and the one before.
    spells: [Spell; 2],
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            substeps: FEWEST as u32,
            firmness: 0.0,
            link_firmness: 0.0,
            capped: false,
            link_factor: 0.0,
            spells: Default::default(),
        }
    }
}

/// The firmness that the balls would need if they all lay in one pile as deep as they are spread now.
fn firmness_for_depth(survey: &Survey, frame_rate: f32, target: f32) -> f32 {
    // Small balls among large ones carry loads that are out of proportion. The cube is a fit to piles of up to 1:3.
    let mixing = (survey.disparity() * survey.disparity() * survey.disparity()).min(2.0);
    (PILE_OVERLAP / target).sqrt() * 0.5 * mixing * survey.depth_speed() / frame_rate
}

/// How many times too great a strain is.
fn excess(strain: Strain) -> f32 {
    (strain.total / strain.taut.max(1.0) / MEAN_STRAIN).max(strain.worst / WORST_STRAIN)
}

fn eased_down(now: f32, wanted: f32) -> f32 {
    let surplus = 1.0 - wanted / now;
    now * (1.0 - (surplus * surplus * surplus).clamp(FALL[0], FALL[1]))
}

impl Pace {
    pub fn stiffness(&self) -> f32 {
        let share = (self.firmness / self.substeps as f32).min(1.0);
        share * share
    }

    pub fn link_share(&self) -> f32 {
        (self.link_firmness / self.substeps as f32).min(1.0)
    }

    pub fn note_links(&mut self, strain: Strain, solid_overlap: f32) {
        self.link_factor = excess(strain).max(solid_overlap / CRUSHED).sqrt().min(CAP);
    }

    /// The firmness that the contacts call for, and that which the links do.
    fn weigh(&mut self, survey: &Survey, frame: u64, frame_rate: f32) -> [f32; 2] {
        let speed = (survey.squared_speed / survey.free.max(1.0)).sqrt();
        let flow = (speed / (FLOWING * frame_rate.max(survey.depth_speed()))).min(1.0);
        let target = RESTING_OVERLAP + (FLOWING_OVERLAP - RESTING_OVERLAP) * flow;
        let worst =
            (survey.worst_overlap / WORST_OVERLAP).max(survey.worst_squeeze / WORST_SQUEEZE);
        let excess = (survey.overlap / survey.contacts.max(1.0) / target).max(worst);
        let contacts = (self.firmness.max(FEWEST) * excess.sqrt()).min(2.0 * CAP);
        let links = self.link_firmness * self.link_factor;
        if frame.is_multiple_of(SPELL) {
            self.spells = [
                Spell {
                    contacts: [contacts; 2],
                    links,
                },
                self.spells[0],
            ];
        }
        let [now, before] = &mut self.spells;
        *now = Spell {
            contacts: [now.contacts[0].min(contacts), now.contacts[1].max(contacts)],
            links: now.links.max(links),
        };
        let least = now.contacts[0].min(before.contacts[0]);
        let most = now.contacts[1].max(before.contacts[1]);
        let predicted = if survey.worst_overlap > CRUSHED {
            contacts
        } else {
            firmness_for_depth(survey, frame_rate, target)
        };
        [predicted.max(least).min(most), now.links.max(before.links)]
    }

    /// Contacts use all the stiffness of a whole number of substeps, and keep that number while they can.
    fn next_firmness(&self, wanted: f32) -> f32 {
        let now = self.firmness.max(FEWEST);
        let whole = now.ceil();
        let rise = wanted / now - 1.0;
        if wanted > whole {
            now * (1.0 + (rise * rise).clamp(RISE[0], RISE[1]))
        } else if wanted < 0.95 * (whole - 1.0) {
            eased_down(now, wanted).max(FEWEST)
        } else {
            (now * (1.0 + RISE[0])).min(whole)
        }
    }

    fn adapt(&mut self, [contacts, links]: [f32; 2], [for_speed, for_springs]: [f32; 2]) {
        let firmness = self.next_firmness(contacts.max(for_speed));
        let now = self.link_firmness;
        let wanted = links.max(firmness).max(for_springs);
        let link_firmness = wanted
            .min(now * (1.0 + LINK_RISE))
            .max(eased_down(now, wanted));
        let needed = firmness.max(link_firmness).max(for_speed).max(for_springs);
        self.firmness = firmness.min(CAP);
        self.link_firmness = link_firmness.min(CAP);
        self.substeps = needed.min(CAP).ceil() as u32;
        self.capped = needed > CAP;
    }
}

impl World {
    pub(crate) fn choose_substeps(&mut self, crew: Crew) {
        if let Some(substeps) = self.settings.substeps {
            let firmness = substeps as f32;
            self.solver.pace = Pace {
                substeps,
                firmness,
                link_firmness: firmness,
                ..Pace::default()
            };
            return;
        }
        self.ready_links();
        let survey = self.survey(crew);
        let frame_rate = self.settings.frame_rate;
        let wall_speed = if survey.free > 0.0 {
            self.walls.top_speed * survey.free / survey.radius
        } else {
            0.0
        };
        let for_speed =
            ((survey.top_speed + wall_speed) / (TRAVEL * frame_rate)).min(MOST_FOR_SPEED);
        let heavy_speed = survey.heavy_speed(self.settings.gravity.into());
        let for_speed =
            for_speed.max((heavy_speed / (HEAVY_TRAVEL * frame_rate)).min(MOST_FOR_WEIGHT));
        let wanted = self
            .solver
            .pace
            .weigh(&survey, self.clock.frame, frame_rate);

        self.solver.pace.adapt(
            wanted,
            [for_speed, self.links.packed.spring_rate / frame_rate],
        );
    }

    /// The first links start as firm as their weight will need, because they cannot be firmed up quickly.
    fn ready_links(&mut self) {
        /// A load that is let go overshoots to twice its resting strain.
        const OVERSHOOT: f32 = 2.0;
        let pace = &mut self.solver.pace;
        if self.links.live == 0 {
            pace.link_firmness = 0.0;
            pace.link_factor = 0.0;
        } else if pace.link_firmness == 0.0 {
            let strain = self
                .links
                .hanging_strain(&self.roster, &self.rows.columns.view());
            let gravity = Vec2::from(self.settings.gravity).length();
            let predicted =
                (OVERSHOOT * gravity * excess(strain)).sqrt() / self.settings.frame_rate;
            pace.link_firmness = predicted.max(pace.firmness).clamp(FEWEST, CAP);
            pace.link_factor = 1.0;
        }
    }
}
