//! Chooses the number of substeps, and of link passes, from the state alone.
//!
//! It takes the greatest of a few [`bounds`], and moves there gently. A blow squeezes a pile far more than its weight does,
//! and a pile rings; following either would waste substeps and feed the ringing. So the load is predicted, and the
//! measurements of the last few seconds only bound that.

mod bounds;
pub(super) mod census;
mod setup;
pub(super) mod statistics;

use std::f32::consts::PI;

use bounds::{ContactLoad, FEWEST};
pub(super) use bounds::{PLENTY, SPARE_WORK};
use census::Census;
use statistics::Statistics;

use super::links::{Demand, LinkPace, Strain};
use crate::base::limits::{AUTO_SUBSTEPS, SUBSTEPS};
use crate::model::Model;
use crate::model::balls::Columns;
use crate::model::settings::Settings;
use crate::notes::Notes;
use crate::physics::liquid::COURANT;

const CAP: f32 = AUTO_SUBSTEPS as f32;
/// Shares by which a firmness changes in a frame: at the least, at the most, and at the most when contacts stiffen. A pile
/// rings if its stiffness jumps, and a squeezed liquid gains energy. Fitted to `pile` and `splash`.
const GENTLE: f32 = 0.002;
const BRISK: f32 = 0.02;
const URGENT: f32 = 0.4;
/// Measurements count for between one and two periods of this many frames, which is about one swing of `pile`.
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

/// The squares of the rates at which contacts, and liquids, undo a squeeze.
#[derive(Clone, Copy)]
pub(crate) struct Stiffness {
    contacts: f32,
    liquids: f32,
}

impl Stiffness {
    /// Between frames.
    #[inline]
    pub fn pressure_per_mass(self, columns: &Columns, notes: &Notes, row: usize) -> f32 {
        let read = |column: &[f32]| column.get(row).copied().unwrap_or(0.0);
        if columns.is_newborn(row) {
            0.0
        } else if columns.is_drop(row) {
            read(&notes.squeeze) * self.liquids
        } else {
            read(&notes.overlap_sum) * self.contacts / (4.0 * PI * columns.radius[row])
        }
    }
}

fn eased_down(now: f32, wanted: f32) -> f32 {
    let surplus = 1.0 - wanted / now;
    now * (1.0 - (surplus * surplus * surplus).clamp(GENTLE, BRISK))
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
        // Bodies take steps of their own, so spare time is of no use to them.
        let balls = model.balls.directory.live;
        let balls = if balls > 0 && balls == model.bodies.ghosts() {
            usize::MAX
        } else {
            balls
        };
        let least = bounds::for_speed(statistics, balls, frame_rate);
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
            .max(bounds::spare_passes(links.work))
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
            wanted.min(now * (1.0 + BRISK)).max(eased_down(now, wanted))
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
        self.link_factor = bounds::for_strain(strain).min(CAP);
    }

    /// The firmness that the contacts call for, and that which the links do.
    fn weigh(&mut self, model: &Model, statistics: &Statistics) -> [f32; 2] {
        let load = ContactLoad::of(statistics, self.firmness, model.settings.frame_rate);
        let contacts = load.measured.min(2.0 * CAP);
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
        [
            load.predicted.max(least).min(most),
            now.links.max(before.links),
        ]
    }

    /// Contacts use all the stiffness of a whole number of substeps, and keep that number while they can.
    fn next_firmness(&self, wanted: f32) -> f32 {
        let now = self.firmness;
        let whole = now.ceil();
        let rise = wanted / now - 1.0;
        if wanted > whole {
            now * (1.0 + (rise * rise).clamp(GENTLE, URGENT))
        } else if wanted < 0.95 * (whole - 1.0) {
            eased_down(now, wanted).max(FEWEST)
        } else {
            (now * (1.0 + GENTLE)).min(whole)
        }
    }
}
