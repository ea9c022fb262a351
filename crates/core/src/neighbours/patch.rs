//! The patch: the pairs that the lists lack in one substep, laid out as one more list.

use fearless_simd::prelude::*;

use super::list::{FIRST_OWN, NeighbourList};
use super::shear::Shear;
use crate::base::wide::{LANES, WideInt, lane_numbers};
use crate::model::Model;
use crate::model::balls::{Column, Columns, NO_CONTACTS};

/// A pair that closes by more than this share of its radii in a substep is too fast for the contact rule.
pub(crate) const FAST: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub(crate) struct Patch {
    /// The rows of each pair, in order.
    pub pairs: Vec<[usize; 2]>,
    /// The fast pairs, which are left to strike.
    pub fast_pairs: Vec<[usize; 2]>,
    /// The pairs that held some shear in the last substep, in order.
    pub shear: Vec<([usize; 2], Shear)>,
    /// Copies of the pairs' balls: a block of first balls, then one of second balls, and so on.
    pub copies: Columns<Column>,
    pub list: NeighbourList,
}

/// Where the copies of a pair's balls are.
fn copy_rows(pair: usize) -> [usize; 2] {
    let first = pair / LANES * 2 * LANES + pair % LANES;
    [first, first + LANES]
}

fn original(pairs: &[[usize; 2]], copy: usize) -> usize {
    pairs[copy / (2 * LANES) * LANES + copy % LANES][copy / LANES % 2]
}

impl Patch {
    /// The row of the ball that a copy was made from.
    pub fn original(&self, copy: usize) -> usize {
        original(&self.pairs, copy)
    }

    /// Takes the fast pairs out of `pairs`, and lists the rest.
    #[inline(always)]
    pub(super) fn lay_out<S: Simd>(&mut self, simd: S, model: &Model, dt: f32) {
        let columns = &model.balls.columns;
        self.pairs.sort_unstable();
        self.fast_pairs.clear();
        self.fast_pairs
            .extend(self.pairs.extract_if(.., |&mut [a, b]| {
                let apart = columns.between(a, b);
                let closing = (columns.velocity(a) - columns.velocity(b)) * dt;
                let reach = columns.radius[a] + columns.radius[b];
                apart.dot(closing) > 0.0 && closing.length() > FAST * reach
            }));
        self.list_pairs(simd, model);
        let list = &mut self.list;
        list.weigh(simd, &self.copies.inverse_mass);
        list.mix_materials(model, |copy| original(&self.pairs, copy));
        if model.groups.any_friction() {
            self.recall_shear(self.list.passes.len(), model.groups.any_rolling_friction());
        }
    }

    #[inline(always)]
    pub(super) fn lay_out_wet<S: Simd>(&mut self, simd: S, model: &Model) {
        self.pairs.sort_unstable();
        self.list_pairs(simd, model);
        self.list.wet_all();
        self.list.wet.any_solids = true;
    }

    /// Each copy, with the row of the ball that it was made from.
    pub fn copies_and_rows(&self) -> impl Iterator<Item = (usize, usize)> {
        self.pairs
            .iter()
            .enumerate()
            .flat_map(|(pair, &rows)| copy_rows(pair).into_iter().zip(rows))
    }

    /// The drops find these after they have been copied.
    pub fn copy_pressures(&mut self, model: &Model) {
        for (pair, &rows) in self.pairs.iter().enumerate() {
            for (copy, row) in copy_rows(pair).into_iter().zip(rows) {
                self.copies.pressure[copy] = model.balls.columns.pressure[row];
            }
        }
    }

    #[inline(always)]
    fn list_pairs<S: Simd>(&mut self, simd: S, model: &Model) {
        self.copy_balls(model);
        let passes = self.pairs.len().div_ceil(LANES);
        let list = &mut self.list;
        list.reset(0..self.copies.len());
        for pass in 0..passes {
            let first = (FIRST_OWN + 2 * LANES * pass) as i32;
            let is_pair = lane_numbers(simd).simd_lt((self.pairs.len() - LANES * pass) as i32);
            let second = is_pair.select(
                WideInt::splat(simd, first + LANES as i32),
                WideInt::splat(simd, 0),
            );
            list.blocks.push(first as u32 / LANES as u32);
            list.passes.push(second + lane_numbers(simd));
        }
        list.anchors
            .resize(list.local_count() / LANES, Default::default());
        list.range = 4.0
            * self
                .copies
                .by_reach()
                .radius
                .iter()
                .copied()
                .fold(f32::MIN_POSITIVE.sqrt(), f32::max);
    }

    /// Each pair is moved to the origin.
    fn copy_balls(&mut self, model: &Model) {
        let columns = &model.balls.columns;
        let copies = &mut self.copies;
        copies.resize(0);
        copies.resize_like(columns, 2 * self.pairs.len().next_multiple_of(LANES));
        copies.contact_radius.fill(NO_CONTACTS);
        for (pair, &rows) in self.pairs.iter().enumerate() {
            for (copy, row) in copy_rows(pair).into_iter().zip(rows) {
                let offset = columns.between(rows[0], row).into();
                copies.set(
                    copy,
                    Columns {
                        offset,
                        ..columns.get(row)
                    },
                );
            }
        }
    }

    fn recall_shear(&mut self, passes: usize, rolls: bool) {
        let scale = self.list.scale();
        self.list.shear.resize(passes, [0.0; LANES]);
        self.list
            .roll
            .resize(if rolls { passes } else { 0 }, [0.0; LANES]);
        for (index, pair) in self.pairs.iter().enumerate() {
            if let Ok(at) = self.shear.binary_search_by_key(pair, |&(rows, _)| rows) {
                let [shear, roll] = self.shear[at].1.map(|held| held * scale * scale);
                self.list.shear.as_flattened_mut()[index] = shear;
                if rolls {
                    self.list.roll.as_flattened_mut()[index] = roll;
                }
            }
        }
    }

    /// Call it once the contact rule has run on the list.
    pub fn remember_shear(&mut self) {
        let unit = 1.0 / self.list.scale();
        let rolls = self
            .list
            .roll
            .as_flattened()
            .iter()
            .chain(std::iter::repeat(&0.0));
        let shears = self.list.shear.as_flattened().iter().zip(rolls);
        let held = shears.map(|(shear, roll)| [shear, roll].map(|held| held * unit * unit));
        self.shear.clear();
        self.shear.extend(
            self.pairs
                .iter()
                .copied()
                .zip(held)
                .filter(|&(_, held)| held != [0.0; 2]),
        );
    }
}
