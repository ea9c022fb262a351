//! A ball born overlapping starts as large as its room allows and grows, so the overlap launches nothing.

use super::Pairs;
use crate::rows::{Column, Columns, GHOST};

/// Frames in which a ball grows by its radius.
pub(crate) const GROWING_FRAMES: f32 = 60.0;

/// Shrinks the newborn balls of these pairs until they overlap nothing. Says whether any had to.
pub(crate) fn make_room(pairs: &Pairs, rows: &mut Columns<Column>, is_newborn: impl Fn(usize) -> bool) -> bool {
    let mut shrunk = false;
    for [a, b] in pairs.iter().filter(|&[a, b]| is_newborn(a) || is_newborn(b)) {
        let distance = ((rows.anchor(a) - rows.anchor(b)) + (rows.offset(a) - rows.offset(b))).length();
        for (own, other) in [(a, b), (b, a)].into_iter().filter(|&(own, _)| is_newborn(own)) {
            let room = match is_newborn(other) {
                true => distance * (rows.radius[own] / (rows.radius[own] + rows.radius[other])),
                false => distance - rows.reach[other],
            };
            shrunk |= room < rows.reach[own];
            rows.reach[own] = rows.reach[own].min(room);
        }
    }
    shrunk
}

/// Grows each shrunken ball by `share` of its radius; faster, if it was born deep inside a larger ball.
#[inline(always)]
pub(crate) fn grow(rows: &mut Columns<&mut [f32]>, share: f32) -> bool {
    let mut growing = false;
    for (reach, &radius) in rows.reach.iter_mut().zip(rows.radius.iter()) {
        let shrunken = (*reach < radius) & (*reach != GHOST);
        let grown = *reach + share * if *reach < 0.0 { radius - *reach } else { radius };
        *reach = if shrunken { if grown < radius { grown } else { radius } } else { *reach };
        growing |= shrunken;
    }
    growing
}
