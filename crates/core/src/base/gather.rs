//! Reads eight neighbours' records at once, and adds to their sums. This is the only `unsafe` code in Jostle.
//!
//! The contact loop uses each index three times, so all are checked once, beforehand:
//!
//! - [`Passes::push`] is the only way to add indices, and keeps their greatest. The only other change is to clear one.
//! - [`Passes::over`] and [`Passes::over_quads`] refuse tables that do not hold the greatest, and borrow them for as long
//!   as the result lives.
//! - So every [`Gather`] and [`QuadGather`] has indices that are all inside its tables.
#![allow(unsafe_code)]

use std::cell::Cell;

use fearless_simd::{f32x4, prelude::*, u32x8};

use super::records::{eight, from_quads, to_quads};
use super::wide::{LANES, Wide, WideInt};

/// Four numbers.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
pub(crate) struct Quad(pub [f32; 4]);

/// What is read of a neighbour.
pub(crate) type Record = [Quad; 2];

/// Indices are kept multiplied by this, so that a load can use them as they are.
const QUAD_BYTES: u32 = size_of::<Quad>() as u32;

/// Eight indices.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Pass([u32; LANES]);

impl Default for Pass {
    /// Each lane names the record with its own number.
    fn default() -> Self {
        Self(eight!(lane => lane as u32 * QUAD_BYTES))
    }
}

/// A list of passes. Each names one record for every lane.
#[derive(Clone, Debug, Default)]
pub(crate) struct Passes {
    passes: Vec<Pass>,
    greatest: Pass,
}

impl Passes {
    pub fn len(&self) -> usize {
        self.passes.len()
    }

    pub fn clear(&mut self) {
        self.passes.clear();
        self.greatest = Pass::default();
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, indices: WideInt<S>) {
        let offsets = indices.cast_unsigned() << QUAD_BYTES.ilog2();
        let greatest = u32x8::load_array_ref(indices.simd, &self.greatest.0);
        greatest.max(offsets).store_array(&mut self.greatest.0);
        if self.passes.len() == self.passes.capacity() {
            // Doubling would waste megabytes on a million balls.
            self.passes.reserve_exact(self.passes.len() / 4 + 16);
        }
        self.passes.push(Pass(offsets.to_array()));
    }

    #[inline(always)]
    pub fn indices(&self, pass: usize) -> [u32; LANES] {
        self.passes[pass].0.map(|offset| offset / QUAD_BYTES)
    }

    /// Makes one lane of a pass name the record with the lane's number.
    pub fn clear_lane(&mut self, pass: usize, lane: usize) {
        self.passes[pass].0[lane] = Pass::default().0[lane];
    }

    #[inline(always)]
    fn assert_inside(&self, len: usize) {
        let inside = |&offset: &u32| ((offset / QUAD_BYTES) as usize) < len;
        assert!(
            self.greatest.0.iter().all(inside),
            "every index is inside the tables"
        );
    }

    /// Each pass, ready to read these quads and add to these single numbers.
    #[inline(always)]
    pub fn over_quads<'a>(
        &'a self,
        quads: &'a [Quad],
        sums: &'a mut [f32],
    ) -> impl Iterator<Item = QuadGather<'a>> {
        self.assert_inside(quads.len().min(sums.len()));
        let sums = Cell::from_mut(sums).as_slice_of_cells();
        self.passes
            .iter()
            .map(move |pass| QuadGather { pass, quads, sums })
    }

    /// Each pass, ready to read these records and add to these sums.
    #[inline(always)]
    pub fn over<'a>(
        &'a self,
        records: &'a [Record],
        sums: &'a mut [Quad],
    ) -> impl Iterator<Item = Gather<'a>> {
        self.assert_inside(records.len().min(sums.len()));
        let sums = Cell::from_mut(sums).as_slice_of_cells();
        self.passes.iter().map(move |pass| Gather {
            pass,
            records,
            sums,
        })
    }
}

/// A pass, and the tables that it points into.
#[derive(Clone, Copy)]
pub(crate) struct Gather<'a> {
    pass: &'a Pass,
    records: &'a [Record],
    sums: &'a [Cell<Quad>],
}

impl Gather<'_> {
    /// One half of the eight records, as a vector for each of its four numbers.
    #[inline(always)]
    pub fn read<S: Simd>(self, simd: S, half: usize) -> [Wide<S>; 4] {
        from_quads(eight!(lane => {
            let offset = 2 * self.pass.0[lane] as usize;
            // SAFETY: the offset is a whole number of records, and inside the table, as the top of this file shows.
            let record = unsafe { &*self.records.as_ptr().byte_add(offset) };
            f32x4::load_array_ref(simd, &record[half].0)
        }))
    }

    /// Adds each lane's four numbers to its neighbour's sums, lane after lane.
    #[inline(always)]
    pub fn add<S: Simd>(self, fields: [Wide<S>; 4]) {
        let quads = to_quads(fields);
        eight!(lane => {
            // SAFETY: as above, for the sums.
            let sum = unsafe { &*self.sums.as_ptr().byte_add(self.pass.0[lane] as usize) };
            let before = f32x4::load_array(quads[lane].simd, sum.get().0);
            sum.set(Quad((before + quads[lane]).to_array()));
        });
    }
}

/// A pass, and the smaller tables that it points into.
#[derive(Clone, Copy)]
pub(crate) struct QuadGather<'a> {
    pass: &'a Pass,
    quads: &'a [Quad],
    sums: &'a [Cell<f32>],
}

impl QuadGather<'_> {
    /// The eight quads, as a vector for each of their numbers.
    #[inline(always)]
    pub fn read<S: Simd>(self, simd: S) -> [Wide<S>; 4] {
        from_quads(eight!(lane => {
            // SAFETY: the offset is a whole number of quads, and inside the table, as the top of this file shows.
            let quad = unsafe { &*self.quads.as_ptr().byte_add(self.pass.0[lane] as usize) };
            f32x4::load_array_ref(simd, &quad.0)
        }))
    }

    /// Adds each lane to its neighbour's sum, lane after lane.
    #[inline(always)]
    pub fn add<S: Simd>(self, values: Wide<S>) {
        let values = values.to_array();
        eight!(lane => {
            // SAFETY: as above. A sum is a quarter of a quad long, so a quarter of the offset leads to one.
            let sum = unsafe { &*self.sums.as_ptr().byte_add(self.pass.0[lane] as usize / 4) };
            sum.set(sum.get() + values[lane]);
        });
    }
}
