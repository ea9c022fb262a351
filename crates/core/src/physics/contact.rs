//! The contact rule, for a vector of pairs. `step/contacts/reference.rs` has it for one, with its units.
//!
//! Swapping a pair's balls only flips signs, which is exact, so both find the same impulse.

use fearless_simd::prelude::*;

use crate::base::wide::{Mask, Wide, WideInt, max, positive, splat};

// A contact removes a share α of its overlap and β of its closing speed in a substep. Both are 1 for a lone pair,
// which stops it dead. A chain is stable while α + 2β < 2, and a hexagonal pile while α + 2β < 4/3.

/// Beyond this many contacts, α falls in proportion.
pub(crate) const MOST_CONTACTS: i32 = 6;
/// β is this / (this + the ball's other contacts). Chosen with `SPRING` to be just stable, and with so few bits that sums are exact.
const LONE: f32 = 27.0 / 128.0;
/// α is this, less its excess over 1 times β. In a hexagonal pile α + 2β is then 1.32.
pub(crate) const SPRING: f32 = 1.25;
/// A neighbour counts as a contact if it would push were it nearer by this share, so that rounding cannot decide the count.
/// That is for a ball with five contacts: it has 8 parts, and each contact more or fewer adds or takes one.
pub(crate) const FRINGE: f32 = 0.005;

// Rounding does not put a lone pair's α below its β.
const _: () = assert!(2.0 * LONE * (SPRING / LONE / 2.0) - (SPRING - 1.0) >= 1.0);

/// What a contact needs to know of its balls, apart from their motion.
#[derive(Clone, Copy)]
pub(crate) struct Traits<S: Simd> {
    pub radius: Wide<S>,
    /// A ball's inverse mass as its contacts' springs feel it, and as their dampers do. All its contacts act at once,
    /// so each gets only a share of the mass. The second is kept multiplied by [`LONE`].
    pub spring_weight: Wide<S>,
    pub damper_weight: Wide<S>,
    pub inverse_mass: Wide<S>,
}

/// How many contacts share a ball's mass: its count of them as a whole number, and at least one.
#[inline(always)]
pub(crate) fn sharers<S: Simd>(simd: S, contact_count: Wide<S>) -> WideInt<S> {
    (max(contact_count, splat(simd, 1.0)) + 0.5).to_int()
}

impl<S: Simd> Traits<S> {
    #[inline(always)]
    pub fn new(
        radius: Wide<S>,
        inverse_mass: Wide<S>,
        sharers: Wide<S>,
        is_rough: Mask<S>,
    ) -> Self {
        let simd = radius.token();
        let springs = max(sharers * (1.0 / MOST_CONTACTS as f32), splat(simd, 1.0));
        let others = sharers - 1.0;
        // With friction, the room above an α of 1 goes to its own springs, and to about twice the β.
        let springs = is_rough.select(springs * SPRING, springs);
        let others = is_rough.select(others * 0.5, others);
        Self {
            radius,
            spring_weight: inverse_mass * springs,
            damper_weight: inverse_mass * (others + LONE),
            inverse_mass,
        }
    }
}

/// The sums of two balls' [`Traits`].
#[derive(Clone, Copy)]
pub(crate) struct Pair<S: Simd> {
    reach: Wide<S>,
    spring_weight: Wide<S>,
    damper_weight: Wide<S>,
    /// Whether α may come out below β.
    may_be_soft: bool,
}

impl<S: Simd> Pair<S> {
    #[inline(always)]
    pub fn of(own: &Traits<S>, other: &Traits<S>) -> Self {
        Self {
            reach: own.radius + other.radius,
            spring_weight: own.spring_weight + other.spring_weight,
            damper_weight: own.damper_weight + other.damper_weight,
            may_be_soft: true,
        }
    }

    /// Just the same for smooth balls of one radius and a mass of 1, with no more than [`MOST_CONTACTS`].
    /// They are not soft at a stiffness of 1.
    #[inline(always)]
    pub fn alike(simd: S, radius: f32, [own, other]: [Wide<S>; 2], may_be_soft: bool) -> Self {
        Self {
            reach: splat(simd, radius + radius),
            spring_weight: splat(simd, 2.0),
            damper_weight: other + (own - 2.0 * (1.0 - LONE)),
            may_be_soft,
        }
    }
}

/// How the other ball of each pair lies and moves.
#[derive(Clone, Copy)]
pub(crate) struct RelativeMotion<S: Simd> {
    line: [Wide<S>; 2],
    distance_squared: Wide<S>,
    parting: Wide<S>,
    sliding: Wide<S>,
}

impl<S: Simd> RelativeMotion<S> {
    /// The velocity is the other ball's less the ball's own.
    #[inline(always)]
    pub fn new([dx, dy]: [Wide<S>; 2], [dvx, dvy]: [Wide<S>; 2]) -> Self {
        Self {
            line: [dx, dy],
            distance_squared: dx * dx + dy * dy,
            parting: dvx * dx + dvy * dy,
            sliding: dvy * dx - dvx * dy,
        }
    }
}

/// A vector of contacts, each seen from one of its balls.
#[derive(Clone, Copy)]
pub(crate) struct BallContact<S: Simd> {
    /// From the ball to the other.
    pub line: [Wide<S>; 2],
    pub distance: Wide<S>,
    /// How deep they are in each other: as it is, and times the distance.
    pub depth: Wide<S>,
    pub overlap: Wide<S>,
    /// How far they part, and slide past each other, in a substep.
    pub parting: Wide<S>,
    pub sliding: Wide<S>,
    /// The push for each unit of closing speed.
    pub damper: Wide<S>,
    /// About the same for each unit of overlap, and the inverse of that. Friction's spring is a share of it.
    pub spring: Wide<S>,
    pub per_spring: Wide<S>,
    /// That of a spring and a damper, even if they would pull. It is NaN for a ball and itself.
    push_or_pull: Wide<S>,
    part_of_fringe: Wide<S>,
}

impl<S: Simd> BallContact<S> {
    /// `stiffness`, 1 or less, multiplies α.
    #[inline(always)]
    pub fn new(relative: RelativeMotion<S>, pair: Pair<S>, stiffness: f32) -> Self {
        let RelativeMotion {
            line,
            distance_squared,
            parting,
            sliding,
        } = relative;
        let simd = parting.token();
        let distance = distance_squared.sqrt();
        let depth = pair.reach - distance;
        let overlap = depth * distance;
        let damper = splat(simd, LONE) / (pair.damper_weight * distance_squared);
        let spring = splat(simd, stiffness * SPRING / LONE) / pair.spring_weight;
        let mut spring_ratio = pair.damper_weight * spring - (SPRING - 1.0) * stiffness;
        if pair.may_be_soft {
            // With α below β, a damper would brake balls that are not going to meet.
            spring_ratio = max(spring_ratio, splat(simd, 1.0));
        }
        Self {
            line,
            distance,
            depth,
            overlap,
            parting,
            sliding,
            damper,
            spring: spring * (pair.damper_weight * damper),
            per_spring: pair.spring_weight * distance_squared * (1.0 / (stiffness * SPRING)),
            push_or_pull: (depth * (distance * spring_ratio) - parting) * damper,
            part_of_fringe: spring * (-FRINGE * LONE / 8.0),
        }
    }

    /// A spring and a damper, which never pull.
    #[inline(always)]
    pub fn push(&self) -> Wide<S> {
        positive(self.push_or_pull)
    }

    /// Whether it counts among the contacts of a ball that has so many `sharers`. One more raises α, and so the pull across a gap.
    /// The fringe widens by more than that, or a pair at its edge would be in and out by turns, and never rest.
    #[inline(always)]
    pub fn counts(&self, sharers: Wide<S>) -> Mask<S> {
        let parts = sharers + (8.0 - 5.0);
        self.push_or_pull.simd_gt(self.part_of_fringe * parts)
    }

    /// The impulse on the other ball, from the push along the line and the grip across it.
    #[inline(always)]
    pub fn away(&self, push: Wide<S>, grip: Wide<S>) -> [Wide<S>; 2] {
        let [dx, dy] = self.line;
        [push * dx + grip * dy, push * dy - grip * dx]
    }

    /// Whether the balls meet in this substep, and were not already pressed together.
    #[inline(always)]
    pub fn meets(&self) -> Mask<S> {
        self.overlap.simd_gt(self.parting) & self.overlap.simd_lt(self.parting * -0.5)
    }

    /// Whether the balls close or part by more than this in a substep.
    #[inline(always)]
    pub fn is_faster(&self, speed: Wide<S>) -> Mask<S> {
        self.parting.abs().simd_gt(self.distance * speed)
    }

    /// Whether the balls close or part faster than `slowest`, and by more than their gap or overlap in a substep.
    #[inline(always)]
    pub fn is_brief(&self, slowest: Wide<S>) -> Mask<S> {
        self.parting
            .abs()
            .simd_gt(max(self.overlap.abs(), self.distance * slowest))
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    fn counts_at_rest<S: Simd>(simd: S, gap: f32, sharers: [i32; 2]) -> bool {
        let zero = splat(simd, 0.0);
        let sharers = sharers.map(|count| splat(simd, count as f32));
        let relative = RelativeMotion::<S>::new([splat(simd, 1.0 + gap), zero], [zero; 2]);
        let contact = BallContact::new(relative, Pair::alike(simd, 0.5, sharers, true), 1.0);
        contact.counts(sharers[0]).all_true()
    }

    #[test]
    fn a_resting_neighbour_that_counts_still_does_once_it_has_been_counted() {
        let counts =
            |gap, sharers| dispatch!(Level::new(), simd => counts_at_rest(simd, gap, sharers));
        for own in 1..MOST_CONTACTS {
            for other in 1..MOST_CONTACTS {
                let gaps = (0..2000).map(|step| FRINGE * step as f32 / 1000.0);
                let widest = gaps
                    .take_while(|&gap| counts(gap, [own, other]))
                    .last()
                    .unwrap();
                assert!((0.5 * FRINGE..1.1 * FRINGE).contains(&widest), "{widest}");
                assert!(counts(widest, [own + 1, other + 1]), "{own} and {other}");
            }
        }
    }
}
