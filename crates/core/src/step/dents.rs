//! Brings the contact radii of a batch's balls up to date.

use fearless_simd::prelude::*;

use crate::base::wide::{load, load_or, max, no_lanes, splat, store, vectors};
use crate::model::balls::GONE;
use crate::model::balls::flags::{ASLEEP, having};
use crate::notes::Noted;
use crate::physics::dent::{Dents, Squeezed};

/// `overlaps` has the sum of each ball's. Returns whether any are left smaller than they should be.
#[inline(always)]
pub(super) fn update<S: Simd>(
    simd: S,
    own: &mut Noted<&mut [f32]>,
    overlaps: &[f32],
    dents: Dents,
    can_crush: bool,
) -> bool {
    let own = own.cut_mut();
    let mut shrunken = no_lanes(simd);
    for at in vectors::<S>(own.len()) {
        let radius = load(simd, own.radius, at);
        let felt = load(simd, own.contact_radius, at);
        let inverse_mass = load(simd, own.inverse_mass, at);
        let contacts = max(load(simd, own.notes.contact_count, at), splat(simd, 1.0));
        let next = dents.next(
            Squeezed::<S> {
                radius,
                contact_radius: felt,
                inverse_mass,
                depth: load(simd, overlaps, at) / contacts,
                is_rough: load_or(simd, own.friction, at, 0.0).simd_gt(0.0),
            },
            can_crush,
        );
        let collides = felt.simd_gt(GONE);
        let changes = collides & !having(simd, own.flags, at, ASLEEP);
        let next = changes.select(next, felt);
        store(next, own.balls.contact_radius, at);
        shrunken |= collides & next.simd_lt(radius);
    }
    shrunken.any_true()
}
