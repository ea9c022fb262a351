//! Chooses the number of substeps, and of link passes, from the state alone.
//!
//! Overlap and strain go with the square of the time step, so what was measured at one count gives the count that
//! would meet a target. A blow squeezes a pile far more than its weight does, and a pile rings; following either
//! would waste substeps and feed the ringing. So the depth predicts the count, and the measurements of the last few
//! seconds only bound it.

pub(super) mod census;
mod setup;
pub(super) mod statistics;

use census::Census;
use statistics::Statistics;

use super::links::{Demand, LinkPace, Strain};
use crate::base::limits::{AUTO_SUBSTEPS, SUBSTEPS};
use crate::model::Model;
use crate::model::balls::Stiffness;
use crate::model::settings::Settings;
use crate::physics::contact::SPRING;
use crate::physics::dent::DENT;
use crate::physics::liquid::COURANT;

const CAP: f32 = AUTO_SUBSTEPS as f32;
const FEWEST: f32 = 4.0;
/// Targets for the mean overlap, as shares of a diameter: at rest, and in full flow.
const RESTING_OVERLAP: f32 = 0.0026;
const FLOWING_OVERLAP: f32 = 0.0042;
/// Full flow is an RMS speed of this many radii a frame, or this share of √(gravity × mean depth) if that is more.
const FLOWING: f32 = 0.08;
/// The target for the most squeezed ball's contacts, on average.
const WORST_OVERLAP: f32 = 0.045;
/// The target for their sum. A ball wedged into a row has two deep contacts, which its others hide in an average.
const WORST_SQUEEZE: f32 = 0.11;
/// A ball is being crushed from this overlap on.
const CRUSHED: f32 = 0.12;
const MEAN_STRAIN: f32 = 0.003;
const WORST_STRAIN: f32 = 0.02;
/// Radii that the bulk of the balls may travel in a substep, and the most substeps that speed or smallness may ask for.
const TRAVEL: f32 = 0.4;
const PLENTY: f32 = 32.0;
/// What any frame can afford, in substeps of one ball or passes of one link.
const SPARE_SUBSTEPS: f32 = 8192.0;
const SPARE_PASSES: f32 = 32768.0;
/// A resting pile overlaps by this times gravity × mean depth × dt² / diameter², relative to a ball's diameter.
const PILE_OVERLAP: f32 = 1.25;
/// Radii that vary by 5% form no crystal.
const CRYSTAL_DISPARITY: f32 = 0.0025;
/// The least and the greatest rise of the firmness in a frame, and its fall. A pile rings if its stiffness jumps.
const RISE: [f32; 2] = [0.002, 0.4];
const FALL: [f32; 2] = [0.002, 0.02];
/// The greatest rise of the liquids' firmness. Stiffening a squeezed liquid gives it energy.
const LIQUID_RISE: f32 = 0.03;
/// Measurements count for between one and two periods of this many frames.
const PERIOD: u64 = 90;

/// The extremes of the firmness that was asked for during a period.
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
    /// The same for strings and rods, in passes a frame. Zero while there are no links.
    pub link_firmness: f32,
    /// The same for liquids. Zero while there are no drops.
    pub liquid_firmness: f32,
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
            liquid_firmness: 0.0,
            capped: false,
            link_factor: 0.0,
            periods: Default::default(),
        }
    }
}

/// The firmness that the balls would need if they all lay in one pile as deep as they are spread now.
fn firmness_for_depth(statistics: &Statistics, frame_rate: f32, target: f32) -> f32 {
    // Only smooth balls of one size form a crystal. Other piles have fewer contacts to carry their weight, or softer ones.
    let disorder = ((statistics.disparity() - 1.0) / CRYSTAL_DISPARITY).min(1.0);
    let softness = 1.0 + (SPRING - 1.0) * statistics.share_of_rough().max(disorder);
    (PILE_OVERLAP * softness / target).sqrt()
        * 0.5
        * mixing(statistics).min(1.5)
        * statistics.depth_speed()
        / frame_rate
}

/// Small balls among large ones carry loads out of all proportion. The cube is a fit to piles with radii of up to 1:3.
fn mixing(statistics: &Statistics) -> f32 {
    statistics.disparity() * statistics.disparity() * statistics.disparity()
}

fn eased_down(now: f32, wanted: f32) -> f32 {
    let surplus = 1.0 - wanted / now;
    now * (1.0 - (surplus * surplus * surplus).clamp(FALL[0], FALL[1]))
}

impl SubstepControl {
    pub(super) fn choose(
        &mut self,
        model: &Model,
        statistics: &Statistics,
        links: Demand,
        drops: Option<Census>,
    ) {
        if let Some(substeps) = model.settings.substeps {
            let firmness = substeps as f32;
            *self = Self {
                substeps,
                firmness,
                link_firmness: firmness,
                liquid_firmness: firmness,
                ..Self::default()
            };
            return;
        }
        let frame_rate = model.settings.frame_rate;
        // Balls beyond three times the RMS speed are few, and look after themselves.
        let speed = statistics
            .top_squared_speed
            .sqrt()
            .min(3.0 * statistics.rms_speed());
        let affordable = (SPARE_SUBSTEPS / model.balls.directory.live as f32).floor();
        let least = (speed / (TRAVEL * frame_rate))
            .max(affordable)
            .clamp(FEWEST, PLENTY);
        if self.firmness == 0.0 {
            self.firmness = least;
        }
        let [for_contacts, for_links] = self.weigh(model, statistics);
        let firmness = self.next_firmness(for_contacts.max(least));
        // Softening them would only wake the sleepers.
        let mostly_asleep = 2.0 * statistics.asleep > statistics.free;
        let firmness = if mostly_asleep {
            firmness.max(self.firmness)
        } else {
            firmness
        };
        self.firmness = firmness.min(CAP);
        let for_liquids = self.follow_liquids(model, drops);
        self.substeps = self.firmness.max(least).max(for_liquids.min(CAP)).ceil() as u32;

        let for_links = for_links.max(links.spring_rate / frame_rate);
        let wanted = for_links
            .max(SPARE_PASSES / links.work)
            .max(self.firmness)
            .min(CAP);
        self.link_firmness = if links.work == 0.0 {
            0.0
        } else if links.any_asleep {
            wanted.max(self.link_firmness)
        } else {
            wanted.max(eased_down(self.link_firmness, wanted))
        };
        let for_viscosity = drops.map_or(0.0, |drops| drops.passes_for_viscosity(frame_rate));
        self.capped = firmness.max(for_links).max(for_liquids).max(for_viscosity) > CAP;
    }

    /// Returns the substeps that the liquids need.
    fn follow_liquids(&mut self, model: &Model, drops: Option<Census>) -> f32 {
        let Some(drops) = drops else {
            self.liquid_firmness = 0.0;
            return 0.0;
        };
        let wanted = drops.firmness(model).clamp(1.0, 2.0 * CAP);
        let now = self.liquid_firmness;
        self.liquid_firmness = if now == 0.0 {
            wanted
        } else if drops.are_mostly_asleep() && wanted < now {
            now
        } else {
            wanted
                .min(now * (1.0 + LIQUID_RISE))
                .max(eased_down(now, wanted))
        };
        self.liquid_firmness
            .max(drops.substeps_for_viscosity(model))
    }

    /// As numbers, for a snapshot.
    pub fn to_numbers(self) -> [f32; 12] {
        let [now, before] = self.periods;
        [
            self.substeps as f32,
            self.firmness,
            self.link_firmness,
            self.liquid_firmness,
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
            liquid_firmness,
            capped,
            link_factor,
            ref periods @ ..,
        ] = <&[f32; 12]>::try_from(numbers).ok()?;
        let period = |at: usize| Period {
            contacts: [periods[at], periods[at + 1]],
            links: periods[at + 2],
        };
        let in_range = |number: &f32| (0.0..=(AUTO_SUBSTEPS * SUBSTEPS) as f32).contains(number);
        let sane = numbers.iter().all(in_range) && (1.0..=SUBSTEPS as f32).contains(&substeps);
        sane.then_some(Self {
            substeps: substeps as u32,
            firmness,
            link_firmness,
            liquid_firmness,
            capped: capped > 0.0,
            link_factor,
            periods: [period(0), period(3)],
        })
    }

    /// The length of a substep.
    pub fn dt(&self, frame_rate: f32) -> f32 {
        (1.0 / (f64::from(frame_rate) * f64::from(self.substeps))) as f32
    }

    pub fn rates(&self, frame_rate: f32) -> Stiffness {
        let contacts = self.firmness * frame_rate;
        let liquids = COURANT * self.liquid_firmness * frame_rate;
        Stiffness {
            contacts: contacts * contacts,
            liquids: liquids * liquids,
        }
    }

    pub fn stiffness(&self) -> f32 {
        let share = (self.firmness / self.substeps as f32).min(1.0);
        share * share
    }

    /// `before` is the links' firmness in the last frame.
    pub(super) fn link_pace(&self, before: f32, settings: &Settings) -> LinkPace {
        let passes = ((self.link_firmness / self.substeps as f32).ceil() as u32).max(1);
        let compliance = |firmness: f32| {
            let dt = 1.0 / (firmness * settings.frame_rate);
            dt * dt
        };
        let is_stiffened =
            settings.substeps.is_none() && before > 0.0 && self.link_firmness > before;
        LinkPace {
            passes,
            firmness: self.link_firmness / (passes * self.substeps) as f32,
            lost_compliance: if is_stiffened {
                compliance(before) - compliance(self.link_firmness)
            } else {
                0.0
            },
        }
    }

    pub(super) fn note_links(&mut self, strain: Strain) {
        let excess = (strain.mean() / MEAN_STRAIN)
            .max(strain.worst / WORST_STRAIN)
            .max(strain.solid_overlap / CRUSHED);
        self.link_factor = excess.sqrt().min(CAP);
    }

    /// The firmness that the contacts call for, and that which the links do.
    fn weigh(&mut self, model: &Model, statistics: &Statistics) -> [f32; 2] {
        let frame_rate = model.settings.frame_rate;
        let flow = (statistics.rms_speed() / (FLOWING * frame_rate.max(statistics.depth_speed())))
            .min(1.0);
        let dented = 1.0 + 2.0 * DENT * statistics.share_of_rough();
        let target = (RESTING_OVERLAP + (FLOWING_OVERLAP - RESTING_OVERLAP) * flow) / dented;
        // The smallest of very mixed balls would ask for any number of substeps.
        let leniency = (statistics.disparity() * statistics.disparity()).min(2.0);
        let worst = (statistics.worst_overlap / WORST_OVERLAP)
            .max(statistics.worst_squeeze / WORST_SQUEEZE)
            / leniency;
        let excess = (statistics.overlap / statistics.contacts.max(1.0) / target).max(worst);
        let contacts = (self.firmness * excess.sqrt()).min(2.0 * CAP);
        let links = self.link_firmness * self.link_factor;
        if model.clock.frame.is_multiple_of(PERIOD) {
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
        // A ball that is being crushed cannot wait, but a blow needs no more than will spare it that.
        let crushing = (statistics.worst_overlap / (CRUSHED * leniency)).sqrt();
        let predicted =
            firmness_for_depth(statistics, frame_rate, target).max(self.firmness * crushing);
        [predicted.max(least).min(most), now.links.max(before.links)]
    }

    /// Contacts use all the stiffness of a whole number of substeps, and keep that number while they can.
    fn next_firmness(&self, wanted: f32) -> f32 {
        let now = self.firmness;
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
}
