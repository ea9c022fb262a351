//! Moves the anchors before a sort.

use glam::Vec2;

use crate::model::balls::{Columns, NO_CONTACTS, move_anchor};

/// Each anchor goes where its ball should be in `seconds`, but at most `furthest` ahead of it. A ball then crosses its
/// whole skin, not half of it, before the next sort.
#[derive(Clone, Copy)]
pub(super) struct Lead {
    pub seconds: f32,
    pub furthest: f32,
}

#[inline(always)]
pub(super) fn move_anchors(rows: &mut Columns<&mut [f32]>, lead: Lead) {
    let [xs, ys] = &mut rows.anchor;
    let [x_offsets, y_offsets] = &mut rows.offset;
    let [x_speeds, y_speeds] = &rows.velocity;
    let xs = xs.iter_mut().zip(x_offsets.iter_mut()).zip(x_speeds.iter());
    let ys = ys.iter_mut().zip(y_offsets.iter_mut()).zip(y_speeds.iter());
    for (((x, x_offset), &vx), ((y, y_offset), &vy)) in xs.zip(ys) {
        let allowed = lead.furthest / (vx * vx + vy * vy).sqrt();
        let time = if allowed < lead.seconds {
            allowed
        } else {
            lead.seconds
        };
        move_anchor(x, x_offset, vx * time);
        move_anchor(y, y_offset, vy * time);
    }
}

/// A box around the anchors of the balls that collide.
#[inline(always)]
pub(super) fn bounds(rows: &Columns<&mut [f32]>, is_kept: &[bool]) -> [Vec2; 2] {
    // Floats compare as these integers do, and a reduction over integers can be vectorised.
    let ordered = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let mut corners = [Vec2::ZERO; 2];
    for (axis, anchors) in rows.anchor.iter().enumerate() {
        let far_low = ordered(f32::MAX.to_bits() as i32);
        let far_high = ordered(f32::MIN.to_bits() as i32);
        let mut low = far_low;
        let mut high = far_high;
        for ((anchor, &reach), &is_kept) in
            anchors.iter().zip(rows.contact_radius.iter()).zip(is_kept)
        {
            let counts = is_kept & (reach != NO_CONTACTS);
            let key = ordered(anchor.to_bits() as i32);
            low = low.min(if counts { key } else { far_low });
            high = high.max(if counts { key } else { far_high });
        }
        [corners[0][axis], corners[1][axis]] =
            [low, high].map(|key| f32::from_bits(ordered(key) as u32));
    }
    corners
}
