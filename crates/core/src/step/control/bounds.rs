//! The least firmness that each need allows, in substeps or passes a frame.
//!
//! Overlap and strain go with the square of the time step. So an excess that was measured at one firmness is cured by that
//! times its root.

use super::statistics::Statistics;
use crate::physics::contact::SPRING;
use crate::physics::dent::{DENT, YIELD_POINT};
use crate::step::links::Strain;

// The aims. They are choices, made to leave the overlap below what can be seen.
/// The mean overlap, as a share of a diameter: at rest, and in full flow.
const MEAN_OVERLAP: [f32; 2] = [0.003, 0.0042];
/// The sum of one ball's overlaps. A ball wedged into a row has two deep contacts, which its others hide in an average.
/// A ball whose average is this deep is being crushed.
const WORST_SQUEEZE: f32 = 0.12;
/// Links may stretch on average as much as resting contacts overlap, and the worst by this.
const WORST_STRAIN: f32 = 0.02;
/// Radii that the bulk of the balls may travel in a substep. At 1/2, pairs that meet head on would be left to strike.
const TRAVEL: f32 = 0.4;

/// Speed and smallness ask for no fewer substeps than the first, and no more than the second.
pub(super) const FEWEST: f32 = 4.0;
pub(in crate::step) const PLENTY: f32 = 32.0;
/// What any frame can afford, in substeps of one ball: about 0.1 ms. A link's pass costs a quarter as much.
pub(in crate::step) const SPARE_WORK: f32 = 8192.0;

/// Full flow is an RMS speed of this many radii a frame, or this share of √(gravity × mean depth) if that is more.
/// Fitted between `pile` and `dam-break`.
const FULL_FLOW: f32 = 0.08;
/// A resting pile overlaps by this times gravity × mean depth × dt² / diameter², as a share of a diameter. Fitted to `pile`.
const PILE_OVERLAP: f32 = 1.17;
/// Radii that vary by 5% form no crystal. This is the square of that.
const CRYSTAL_DISPARITY: f32 = 0.0025;

/// Balls beyond three times the RMS speed are few, and look after themselves.
pub(super) fn for_speed(statistics: &Statistics, balls: usize, frame_rate: f32) -> f32 {
    let top = statistics.top_squared_speed.sqrt();
    let speed = top.min(3.0 * statistics.rms_speed());
    let affordable = (SPARE_WORK / balls as f32).floor();
    (speed / (TRAVEL * frame_rate))
        .max(affordable)
        .clamp(FEWEST, PLENTY)
}

/// The passes that links with this much work in each can afford.
pub(super) fn spare_passes(work: f32) -> f32 {
    4.0 * SPARE_WORK / work
}

/// How many times firmer the links have to be.
pub(super) fn for_strain(strain: Strain) -> f32 {
    let of_links = (strain.mean() / MEAN_OVERLAP[0]).max(strain.worst / WORST_STRAIN);
    of_links.max(strain.solid_overlap / WORST_SQUEEZE).sqrt()
}

/// What the load on the contacts asks for.
pub(super) struct ContactLoad {
    /// By how deep the balls lie, and by any that is being crushed.
    pub predicted: f32,
    /// By their overlaps in the last frame.
    pub measured: f32,
}

impl ContactLoad {
    /// `firmness` is that of the last frame.
    pub fn of(statistics: &Statistics, firmness: f32, frame_rate: f32) -> Self {
        let target = target_overlap(statistics, frame_rate);
        // The smallest of very mixed balls would ask for any number of substeps.
        let leniency = (statistics.disparity() * statistics.disparity()).min(2.0);
        let worst =
            (statistics.worst_overlap / YIELD_POINT).max(statistics.worst_squeeze / WORST_SQUEEZE);
        let mean = statistics.overlap / statistics.contacts.max(1.0) / target;
        // There is less leniency in this: a small ball that a blow has wedged deep between large ones stays there.
        let crushing = statistics.worst_overlap / (WORST_SQUEEZE * leniency.sqrt());
        Self {
            predicted: for_depth(statistics, frame_rate, target).max(firmness * crushing.sqrt()),
            measured: firmness * mean.max(worst / leniency).sqrt(),
        }
    }
}

fn target_overlap(statistics: &Statistics, frame_rate: f32) -> f32 {
    let full_flow = FULL_FLOW * frame_rate.max(statistics.depth_speed());
    let flow = (statistics.rms_speed() / full_flow).min(1.0);
    let [resting, flowing] = MEAN_OVERLAP;
    let dented = 1.0 + 2.0 * DENT * statistics.share_of_rough();
    (resting + (flowing - resting) * flow) / dented
}

/// What the balls would need if they all lay in one pile as deep as they are spread now.
fn for_depth(statistics: &Statistics, frame_rate: f32, target: f32) -> f32 {
    let disparity = statistics.disparity();
    // Only smooth balls of one size form a crystal. Other piles have fewer contacts to carry their weight, or softer ones.
    let disorder = ((disparity - 1.0) / CRYSTAL_DISPARITY).min(1.0);
    let softness = 1.0 + (SPRING - 1.0) * statistics.share_of_rough().max(disorder);
    // Small balls among large ones carry loads out of all proportion. The cube is a fit to piles with radii of up to 1:3.
    let mixing = (disparity * disparity * disparity).min(1.5);
    (PILE_OVERLAP * softness / target).sqrt() * 0.5 * mixing * statistics.depth_speed() / frame_rate
}
