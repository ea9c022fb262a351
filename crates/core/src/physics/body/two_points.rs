//! The two points of a manifold, solved together. One after the other, a flat landing would set a crate spinning.

use fearless_simd::prelude::*;

use crate::base::wide::{Wide, max};

/// It keeps the solution finite when the two points are one.
const REGULARISER: f32 = 1.001;

/// What to add to the two impulses, which never pull.
///
/// `missing` is what each point would add if it were alone and rigid, and `coupling` is how much of that a unit at the
/// other point does for it.
#[inline(always)]
pub(crate) fn changes<S: Simd>(
    missing: [Wide<S>; 2],
    coupling: [Wide<S>; 2],
    impulses: [Wide<S>; 2],
    compliance: f32,
) -> [Wide<S>; 2] {
    let own = 1.0 + compliance;
    let share = 1.0 / own;
    let missing = [
        missing[0] - impulses[0] * compliance,
        missing[1] - impulses[1] * compliance,
    ];
    let determinant = -(coupling[0] * coupling[1]) + own * own * REGULARISER;
    // The second's part if both push. From there one round of each is exact, whichever of them do.
    let second = (missing[1] * own - missing[0] * coupling[1]) / determinant;
    let second = max(second, -impulses[1]);
    let first = max((missing[0] - second * coupling[0]) * share, -impulses[0]);
    let second = max((missing[1] - first * coupling[1]) * share, -impulses[1]);
    [first, second]
}
