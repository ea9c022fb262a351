//! The rare things that happen at a contact: strikes, impacts to report, and two balls at one point.

use fearless_simd::prelude::*;

use crate::base::wide::{BLOCK, Mask, Wide, WideInt, min, set_bits, store};
use crate::physics::contact::BallContact;
use crate::physics::strike;
use crate::step::report::Observations;
use crate::step::substep::ContactSettings;

/// The lanes of one vector of contacts that have something to tell.
#[derive(Clone, Copy, Default)]
pub(in crate::step) struct Flagged {
    /// Which vector that is: its first row, and its first place.
    pub row: u32,
    pub place: u32,
    /// A bit for each pair that is left to strike, and for each other that meets hard enough to report.
    strikes: u32,
    blows: u32,
    /// The closing speeds of the latter.
    speeds: [f32; BLOCK],
}

impl Flagged {
    /// `scale` is the contact's lengths for one of the world's.
    /// Returns the contacts that strike, or just have: the contact rule leaves them out.
    #[inline(always)]
    pub fn watch<S: Simd>(
        &mut self,
        contact: &BallContact<S>,
        may_strike: Mask<S>,
        scale: Wide<S>,
        settings: &ContactSettings,
    ) -> Mask<S> {
        let per_speed = scale * settings.dt;
        let strikes = contact.is_brief(per_speed * settings.slowest_strike) & may_strike;
        self.strikes = (strikes & contact.parting.simd_lt(0.0)).to_bitmask() as u32;
        self.blows = 0;
        if let Some(threshold) = settings.impact_threshold {
            let speed = contact.parting / (contact.distance * -per_speed);
            self.blows =
                (contact.meets() & !strikes & speed.simd_ge(threshold)).to_bitmask() as u32;
            store(speed, &mut self.speeds, 0);
        }
        strikes
    }

    #[inline(always)]
    pub fn any(&self) -> bool {
        self.strikes | self.blows != 0
    }

    /// `rows_in` gives the pair in a lane. Only the side with the lower row reports it.
    pub fn report(&self, rows_in: impl Fn(usize) -> [usize; 2], seen: &mut Observations) {
        for lane in set_bits((self.strikes | self.blows).into()) {
            let rows @ [own, other] = rows_in(lane);
            if own < other && self.strikes >> lane & 1 == 1 {
                seen.strikes.push(rows);
            } else if own < other {
                seen.blows.push((rows, self.speeds[lane]));
            }
        }
    }
}

/// Whether a brief contact is a strike: if it bounces, or its balls are far apart in weight.
#[inline(always)]
pub(in crate::step) fn may_strike<S: Simd>(
    restitution: Wide<S>,
    sharers: [Wide<S>; 2],
    [own, other]: [Wide<S>; 2],
) -> Mask<S> {
    strike::bounces(restitution, min(sharers[0], sharers[1])) | strike::contrast(own, other)
}

/// Two balls at one point have no line between them, so they get a tiny one that is made from their rows.
#[inline(always)]
pub(in crate::step) fn part_coincident<S: Simd>(
    simd: S,
    [dx, dy]: [Wide<S>; 2],
    [own, other]: [WideInt<S>; 2],
) -> [Wide<S>; 2] {
    let coincide = (dx * dx + dy * dy).simd_eq(0.0) & own.simd_ne(other);
    if !coincide.any_true() {
        return [dx, dy];
    }
    std::hint::cold_path();
    const SCRAMBLER: i32 = 0x9e37_79b9_u32.cast_signed();
    let scrambled = (own + other) * SCRAMBLER;
    let way = own.simd_lt(other).to_vector() | WideInt::<S>::splat(simd, 1);
    let x = ((scrambled >> 20) | 1) * way;
    let y = (((scrambled << 12) >> 20) | 1) * way;
    [
        coincide.select(x.to_float(), dx),
        coincide.select(y.to_float(), dy),
    ]
}
