//! Liquids in a substep. Every drop finds its density first, and then the pressures act along with the contacts.
//!
//! None of this runs in a world without drops.

mod batch;
mod census;
mod density;
mod patch;
mod pressure;

pub(super) use batch::{WetBuffers, WetState};
pub(super) use census::{Census, LiquidSettings};
pub(super) use patch::{patch_densities, patch_pressures};

use fearless_simd::prelude::*;

use crate::base::wide::{LANES, Mask, Wide, WideInt, load, splat};
use crate::model::balls::{Columns, GONE};
use crate::neighbours::list::NeighbourList;
use crate::physics::liquid;

/// The reach of a row that takes no part. With any other reach it adds up to less than zero.
const ABSENT: f32 = -1e12;

/// What both rules need to know of a block, in a list's unit.
struct Placed<S: Simd> {
    position: [WideInt<S>; 2],
    reach: Wide<S>,
    is_drop: Mask<S>,
    /// Zero for a drop.
    cover: Wide<S>,
}

/// Some of a list's balls, on their way into a table.
struct Packing<'a> {
    rows: Columns<&'a [[f32; LANES]]>,
    anchors: &'a [[[i32; LANES]; 2]],
    scale: f32,
    any_solids: bool,
    settings: &'a LiquidSettings,
}

impl Packing<'_> {
    #[inline(always)]
    fn place<S: Simd>(&self, simd: S, at: usize) -> Placed<S> {
        let rows = &self.rows;
        let x = WideInt::load_array_ref(simd, &self.anchors[at][0])
            + (load(simd, &rows.offset[0][at]) * self.scale).to_int::<WideInt<S>>();
        let y = WideInt::load_array_ref(simd, &self.anchors[at][1])
            + (load(simd, &rows.offset[1][at]) * self.scale).to_int::<WideInt<S>>();
        let felt = load(simd, &rows.contact_radius[at]);
        let reach = load(simd, &rows.reach[at]);
        let is_drop = reach.simd_gt(load(simd, &rows.radius[at]));
        let mut cover = splat(simd, 0.0);
        let mut is_present = is_drop & felt.simd_gt(GONE);
        if self.any_solids {
            let inverse_mass = load(simd, &rows.inverse_mass[at]);
            let of_ball = liquid::cover(
                felt,
                inverse_mass,
                self.settings.radius,
                self.settings.least_mass,
            );
            cover = is_drop.select(cover, of_ball);
            is_present |= cover.simd_gt(0.0);
        }
        let reach = is_present.select(
            is_drop.select(reach, felt) * self.scale,
            splat(simd, ABSENT),
        );
        Placed {
            position: [x, y],
            reach,
            is_drop,
            cover,
        }
    }
}

/// From the first two numbers of each side's record.
#[inline(always)]
fn line<S: Simd>(own: &[Wide<S>; 4], other: &[Wide<S>; 4]) -> [Wide<S>; 2] {
    let dx = other[0].bitcast::<WideInt<S>>() - own[0].bitcast::<WideInt<S>>();
    let dy = other[1].bitcast::<WideInt<S>>() - own[1].bitcast::<WideInt<S>>();
    [dx.to_float(), dy.to_float()]
}

impl LiquidSettings {
    #[inline(always)]
    fn packing<'a>(
        &'a self,
        list: &'a NeighbourList,
        rows: &'a Columns<&[f32]>,
        local: usize,
    ) -> Packing<'a> {
        Packing {
            rows: rows.blocks(),
            anchors: &list.anchors[local / LANES..][..rows.len() / LANES],
            scale: list.scale(),
            any_solids: list.wet.any_solids,
            settings: self,
        }
    }
}
