//! What a batch's balls are like. From it, each batch does only the work that they need.

use fearless_simd::prelude::*;

use crate::base::wide::{load, load_or, max, min, no_lanes, splat, vectors};
use crate::model::balls::flags::{ASLEEP, having};
use crate::model::balls::{Columns, GONE};

/// What all the balls of a batch's usual reach have in common. They are free and smooth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Likeness {
    pub radius: f32,
    pub inverse_mass: f32,
    /// The reach, viscosity and surface tension.
    liquid: [f32; 3],
}

impl Likeness {
    pub fn has_surface_tension(&self) -> bool {
        self.liquid[2] > 0.0
    }
}

/// It depends on the columns alone, so a world that is resumed makes the same choices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Survey {
    likeness: Option<Likeness>,
    /// The least and greatest inverse mass of the free balls.
    pub inverse_masses: [f32; 2],
    pub any_rough: bool,
    pub any_turns: bool,
    // A sweep keeps the rest up to date.
    pub any_shrunken: bool,
    pub any_sleepers: bool,
    /// Whether one has more contacts than equal balls have room for.
    pub any_crowded: bool,
}

impl Survey {
    /// All but `any_crowded`. The batch has at least one block.
    #[inline(always)]
    pub fn take<S: Simd>(simd: S, own: &Columns<&[f32]>, usual_reach: Option<f32>) -> Self {
        let own = own.cut();
        let liquid_columns = [own.reach, own.viscosity, own.surface_tension];
        let reaches = own.by_reach().radius;
        let usual_row = usual_reach.and_then(|usual| reaches.iter().position(|&it| it == usual));
        let row = usual_row.unwrap_or(0);
        let first = Likeness {
            radius: own.radius[row],
            inverse_mass: own.inverse_mass[row],
            liquid: liquid_columns.map(|column| column.get(row).copied().unwrap_or(0.0)),
        };
        let mut least = splat(simd, f32::MAX);
        let mut most = splat(simd, 0.0);
        let [mut differs, mut shrunken, mut asleep] = [no_lanes(simd); 3];
        for at in vectors::<S>(own.len()) {
            let radius = load(simd, own.radius, at);
            let felt = load(simd, own.contact_radius, at);
            let inverse_mass = load(simd, own.inverse_mass, at);
            let mut is_same =
                radius.simd_eq(first.radius) & inverse_mass.simd_eq(first.inverse_mass);
            for (column, value) in liquid_columns.into_iter().zip(first.liquid) {
                is_same &= load_or(simd, column, at, 0.0).simd_eq(value);
            }
            differs |= load(simd, reaches, at).simd_eq(reaches[row]) & !is_same;
            shrunken |= felt.simd_gt(GONE) & felt.simd_lt(radius);
            asleep |= having(simd, own.flags, at, ASLEEP);
            least = inverse_mass
                .simd_gt(0.0)
                .select(min(inverse_mass, least), least);
            most = max(inverse_mass, most);
        }
        let any_rough = any_nonzero(own.friction);
        let are_alike =
            usual_row.is_some() && !differs.any_true() && !any_rough && first.inverse_mass > 0.0;
        Self {
            likeness: are_alike.then_some(first),
            inverse_masses: [least.reduce_min(), most.reduce_max()],
            any_rough,
            any_turns: any_nonzero(own.turn_weight),
            any_shrunken: shrunken.any_true(),
            any_sleepers: asleep.any_true(),
            any_crowded: false,
        }
    }

    /// `None` unless the usual balls' motions tell all that their neighbours need.
    pub fn likeness(&self) -> Option<Likeness> {
        self.likeness
            .filter(|_| !self.any_shrunken && !self.any_crowded)
    }
}

#[inline(always)]
fn any_nonzero(column: &[f32]) -> bool {
    column
        .iter()
        .fold(false, |any, &value| any | (value != 0.0))
}
