//! Chooses the number of substeps from the state alone.
//!
//! Overlap and strain go with the square of the substep, so what was measured at one count gives the count that
//! would meet a target. A blow squeezes a pile far more than its weight does, and a pile rings; following either
//! would waste substeps and feed the ringing. So the depth predicts the count, and the measurements of the last few
//! seconds only bound it.

use glam::Vec2;

use super::links::{Strain, hanging_strain};
use super::statistics::Statistics;
use crate::base::limits::{AUTO_SUBSTEPS, SUBSTEPS};
use crate::model::Model;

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
/// Measurements count for between one and two periods of this many frames.
const PERIOD: u64 = 90;

/// The extremes of the substeps that were asked for during a period.
#[derive(Clone, Copy, Debug, Default)]
struct Period {
    contacts: [f32; 2],
    links: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SubstepControl {
    pub substeps: u32,
    /// Contacts are as stiff as this many substeps allow. Unlike `substeps` it changes smoothly. Zero at first.
    pub firmness: f32,
    /// The same for strings and rods. Zero while there are no links.
    link_firmness: f32,
    /// Whether the state asked for more than the cap.
    pub capped: bool,
    /// How many times firmer the links asked to be in the last frame.
    link_factor: f32,
    /// This period and the one before.
    periods: [Period; 2],
}

impl Default for SubstepControl {
    fn default() -> Self {
        Self {
            substeps: FEWEST as u32,
            firmness: 0.0,
            link_firmness: 0.0,
            capped: false,
            link_factor: 0.0,
            periods: Default::default(),
        }
    }
}

/// The firmness that the balls would need if they all lay in one pile as deep as they are spread now.
fn firmness_for_depth(statistics: &Statistics, frame_rate: f32, target: f32) -> f32 {
    // Small balls among large ones carry loads that are out of proportion. The cube is a fit to piles of up to 1:3.
    let mixing =
        (statistics.disparity() * statistics.disparity() * statistics.disparity()).min(2.0);
    (PILE_OVERLAP / target).sqrt() * 0.5 * mixing * statistics.depth_speed() / frame_rate
}

/// How many times too great a strain is.
fn excess(strain: Strain) -> f32 {
    (strain.total / strain.taut.max(1.0) / MEAN_STRAIN).max(strain.worst / WORST_STRAIN)
}

fn eased_down(now: f32, wanted: f32) -> f32 {
    let surplus = 1.0 - wanted / now;
    now * (1.0 - (surplus * surplus * surplus).clamp(FALL[0], FALL[1]))
}

impl SubstepControl {
    pub fn fixed(substeps: u32) -> Self {
        let firmness = substeps as f32;
        Self {
            substeps,
            firmness,
            link_firmness: firmness,
            ..Self::default()
        }
    }

    pub(super) fn choose(&mut self, model: &Model, statistics: &Statistics, spring_rate: f32) {
        self.ready_links(model);
        let frame_rate = model.settings.frame_rate;
        let wall_speed = if statistics.free > 0.0 {
            model.walls.top_speed * statistics.free / statistics.radius
        } else {
            0.0
        };
        let for_speed = (statistics.top_speed + wall_speed) / (TRAVEL * frame_rate);
        let for_weight =
            statistics.heavy_speed(model.settings.gravity.into()) / (HEAVY_TRAVEL * frame_rate);
        let for_motion = for_speed
            .min(MOST_FOR_SPEED)
            .max(for_weight.min(MOST_FOR_WEIGHT));
        let wanted = self.weigh(statistics, model.clock.frame, frame_rate);
        self.adapt(wanted, [for_motion, spring_rate / frame_rate]);
    }

    /// The first links start as firm as their weight will need, because they cannot be firmed up quickly.
    fn ready_links(&mut self, model: &Model) {
        /// A load that is let go overshoots to twice its resting strain.
        const OVERSHOOT: f32 = 2.0;
        if model.links.live == 0 {
            self.link_firmness = 0.0;
            self.link_factor = 0.0;
        } else if self.link_firmness == 0.0 {
            let strain = hanging_strain(&model.links, &model.balls);
            let gravity = Vec2::from(model.settings.gravity).length();
            let predicted =
                (OVERSHOOT * gravity * excess(strain)).sqrt() / model.settings.frame_rate;
            self.link_firmness = predicted.max(self.firmness).clamp(FEWEST, CAP);
            self.link_factor = 1.0;
        }
    }

    /// As numbers, for a snapshot.
    pub fn to_numbers(self) -> [f32; 11] {
        let [now, before] = self.periods;
        [
            self.substeps as f32,
            self.firmness,
            self.link_firmness,
            f32::from(self.capped),
            self.link_factor,
            now.contacts[0],
            now.contacts[1],
            now.links,
            before.contacts[0],
            before.contacts[1],
            before.links,
        ]
    }

    pub fn from_numbers(numbers: &[f32]) -> Option<Self> {
        let &[
            substeps,
            firmness,
            link_firmness,
            capped,
            link_factor,
            ref periods @ ..,
        ] = numbers
        else {
            return None;
        };
        let (&[now, before], []) = (
            periods.as_chunks().0.as_array()?,
            periods.as_chunks::<3>().1,
        ) else {
            return None;
        };
        let periods = [now, before].map(|[least, most, links]| Period {
            contacts: [least, most],
            links,
        });
        let in_range = |number: &f32| (0.0..=(AUTO_SUBSTEPS * SUBSTEPS) as f32).contains(number);
        let sane = numbers.iter().all(in_range) && (1.0..=SUBSTEPS as f32).contains(&substeps);
        sane.then_some(Self {
            substeps: substeps as u32,
            firmness,
            link_firmness,
            capped: capped > 0.0,
            link_factor,
            periods,
        })
    }

    /// The length of a substep.
    pub fn dt(&self, frame_rate: f32) -> f32 {
        (1.0 / (f64::from(frame_rate) * f64::from(self.substeps))) as f32
    }

    pub fn stiffness(&self) -> f32 {
        let share = (self.firmness / self.substeps as f32).min(1.0);
        share * share
    }

    pub fn link_share(&self) -> f32 {
        (self.link_firmness / self.substeps as f32).min(1.0)
    }

    pub(super) fn note_links(&mut self, strain: Strain, solid_overlap: f32) {
        self.link_factor = excess(strain).max(solid_overlap / CRUSHED).sqrt().min(CAP);
    }

    /// The firmness that the contacts call for, and that which the links do.
    fn weigh(&mut self, statistics: &Statistics, frame: u64, frame_rate: f32) -> [f32; 2] {
        let speed = (statistics.squared_speed / statistics.free.max(1.0)).sqrt();
        let flow = (speed / (FLOWING * frame_rate.max(statistics.depth_speed()))).min(1.0);
        let target = RESTING_OVERLAP + (FLOWING_OVERLAP - RESTING_OVERLAP) * flow;
        let worst = (statistics.worst_overlap / WORST_OVERLAP)
            .max(statistics.worst_squeeze / WORST_SQUEEZE);
        let excess = (statistics.overlap / statistics.contacts.max(1.0) / target).max(worst);
        let contacts = (self.firmness.max(FEWEST) * excess.sqrt()).min(2.0 * CAP);
        let links = self.link_firmness * self.link_factor;
        if frame.is_multiple_of(PERIOD) {
            self.periods = [
                Period {
                    contacts: [contacts; 2],
                    links,
                },
                self.periods[0],
            ];
        }
        let [now, before] = &mut self.periods;
        *now = Period {
            contacts: [now.contacts[0].min(contacts), now.contacts[1].max(contacts)],
            links: now.links.max(links),
        };
        let least = now.contacts[0].min(before.contacts[0]);
        let most = now.contacts[1].max(before.contacts[1]);
        let predicted = if statistics.worst_overlap > CRUSHED {
            contacts
        } else {
            firmness_for_depth(statistics, frame_rate, target)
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
