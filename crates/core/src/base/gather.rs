//! Fetches eight neighbours' records at once. This is the only `unsafe` code in Jostle.
//!
//! Checking each index as it is used would add a sixth to the time of the contact loop, so all are checked at once:
//!
//! - [`Passes::push`] is the only way to add indices, and keeps their greatest. The only other change is to clear one.
//! - [`Passes::over`] refuses a table that does not hold the greatest, and borrows both for as long as the result lives.
//! - So every [`Gather`] has indices that are all inside its table.
#![allow(unsafe_code)]

use fearless_simd::{f32x4, prelude::*, u32x8};

use super::records::{eight, from_quads};
use super::wide::{LANES, Wide, WideInt};

/// Two sets of four numbers.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(crate) struct Record(pub [[f32; 4]; 2]);

/// Indices are kept as offsets in bytes, which a load can use as they are.
const RECORD_BYTES: u32 = size_of::<Record>() as u32;

/// The offsets of eight records.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Pass([u32; LANES]);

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
        let offsets = indices.cast_unsigned() << RECORD_BYTES.ilog2();
        let greatest = u32x8::load_array_ref(indices.simd, &self.greatest.0);
        greatest.max(offsets).store_array(&mut self.greatest.0);
        if self.passes.len() == self.passes.capacity() {
            // Doubling would waste tens of megabytes on a million balls.
            self.passes.reserve_exact(self.passes.len() / 4 + 16);
        }
        self.passes.push(Pass(offsets.to_array()));
    }

    #[inline(always)]
    pub fn indices(&self, pass: usize) -> [u32; LANES] {
        self.passes[pass].0.map(|offset| offset / RECORD_BYTES)
    }

    /// Makes one lane of a pass name record 0.
    pub fn clear_lane(&mut self, pass: usize, lane: usize) {
        self.passes[pass].0[lane] = 0;
    }

    /// Where the passes lie in memory.
    pub fn as_ptr(&self) -> *const u8 {
        self.passes.as_ptr().cast()
    }

    /// Each pass, ready to read from this table.
    #[inline(always)]
    pub fn over<'a>(&'a self, table: &'a [Record]) -> Gathers<'a> {
        let inside = |&offset: &u32| ((offset / RECORD_BYTES) as usize) < table.len();
        assert!(
            self.greatest.0.iter().all(inside),
            "every index is inside the table"
        );
        Gathers {
            passes: &self.passes,
            table,
        }
    }
}

pub(crate) struct Gathers<'a> {
    passes: &'a [Pass],
    table: &'a [Record],
}

impl<'a> Gathers<'a> {
    /// Takes this many passes from the front.
    #[inline(always)]
    pub fn take(&mut self, count: usize) -> impl Iterator<Item = Gather<'a>> + use<'a> {
        let (taken, rest) = self.passes.split_at(count);
        let table = self.table;
        self.passes = rest;
        taken.iter().map(move |pass| Gather { pass, table })
    }
}

/// A pass, and the table that it points into.
#[derive(Clone, Copy)]
pub(crate) struct Gather<'a> {
    pass: &'a Pass,
    table: &'a [Record],
}

impl Gather<'_> {
    /// One half of the eight records, as a vector for each of its four numbers.
    #[inline(always)]
    pub fn fields<S: Simd>(self, simd: S, half: usize) -> [Wide<S>; 4] {
        from_quads(eight!(lane => {
            // SAFETY: the offset is a whole number of records, and inside the table, as the top of this file shows.
            let record = unsafe { &*self.table.as_ptr().byte_add(self.pass.0[lane] as usize) };
            f32x4::load_array_ref(simd, &record.0[half])
        }))
    }
}
