//! Brings the contact radii of a batch's balls up to date.

use fearless_simd::prelude::*;

use super::substep::Substep;
use crate::base::wide::{BLOCK, add_to, load, load_or, max, no_lanes, only, splat, store, vectors};
use crate::model::balls::flags::{ASLEEP, having};
use crate::model::balls::{Columns, GONE};
use crate::physics::dent::{BUCKLING, BUCKLING_WAYS, Squeezed};

/// Returns whether any are left smaller than they should be.
#[inline(always)]
pub(super) fn update<S: Simd>(simd: S, own: &mut Columns<&mut [f32]>, substep: &Substep) -> bool {
    let mut own = own.cut_mut();
    let dents = substep.dents;
    let mut shrunken = no_lanes(simd);
    for at in vectors::<S>(own.len()) {
        let radius = load(simd, own.radius, at);
        let felt = load(simd, own.contact_radius, at);
        let inverse_mass = load(simd, own.inverse_mass, at);
        let contacts = max(load(simd, own.contact_count, at), splat(simd, 1.0));
        let (next, is_crushed) = dents.next(Squeezed::<S> {
            radius,
            contact_radius: felt,
            inverse_mass,
            depth: load(simd, own.overlap_sum, at) / contacts,
            is_rough: load_or(simd, own.friction, at, 0.0).simd_gt(0.0),
        });
        let collides = felt.simd_gt(GONE);
        let changes = collides & !having(simd, own.flags, at, ASLEEP);
        let next = changes.select(next, felt);
        store(next, own.contact_radius, at);
        if dents.gives > 0.0 {
            let buckles = changes & is_crushed & inverse_mass.simd_gt(0.0);
            let speed = only(buckles, felt - next) * (BUCKLING / substep.dt);
            for (velocity, ways) in own.velocity.iter_mut().zip(&BUCKLING_WAYS) {
                add_to(velocity, at, speed * load(simd, ways, at % BLOCK));
            }
        }
        shrunken |= collides & next.simd_lt(radius);
    }
    shrunken.any_true()
}
