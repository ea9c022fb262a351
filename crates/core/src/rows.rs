//! The balls' moving state, as a structure of arrays. A ball's row changes with every sort.

use std::ops::{Deref, DerefMut, Range};

use aligned_vec::{AVec, ConstAlign};
use glam::{DVec2, Vec2};

use crate::parallel::Split;
use crate::simd::LANES;

pub(crate) const COLUMN_COUNT: usize = 12;
/// The `reach` of a ball that touches no other.
pub(crate) const GHOST: f32 = f32::NEG_INFINITY;
/// The slot of a row that holds no ball, or whose ball has gone, and the row of such a slot.
pub(crate) const GONE: u32 = u32::MAX;

/// Starts on a cache line, so that no vector straddles two.
#[derive(Clone, Debug)]
pub(crate) struct Column(AVec<f32, ConstAlign<64>>);

impl Default for Column {
    fn default() -> Self {
        Self(AVec::new(64))
    }
}

impl Deref for Column {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.0
    }
}

impl DerefMut for Column {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.0
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Columns<C> {
    /// Where the grid filed the ball. Its position is `anchor + offset`.
    pub anchor: [C; 2],
    /// Motion adds up here, near zero, so it keeps its precision far from the origin.
    pub offset: [C; 2],
    pub velocity: [C; 2],
    pub radius: C,
    /// The radius other balls feel. It is less while a ball that was born overlapping grows.
    pub reach: C,
    /// Zero while pinned.
    pub inverse_mass: C,
    /// How many balls it has been touching lately.
    pub crowd: C,
    /// Its overlaps at the end of the last frame, summed.
    pub squeeze: C,
    /// It can travel at least this far before it meets an obstacle.
    pub clearance: C,
}

impl<C> Columns<C> {
    pub fn into_array(self) -> [C; COLUMN_COUNT] {
        let Self {
            anchor: [ax, ay],
            offset: [ox, oy],
            velocity: [vx, vy],
            ..
        } = self;
        [
            ax,
            ay,
            ox,
            oy,
            vx,
            vy,
            self.radius,
            self.reach,
            self.inverse_mass,
            self.crowd,
            self.squeeze,
            self.clearance,
        ]
    }

    pub fn from_array(array: [C; COLUMN_COUNT]) -> Self {
        let [
            ax,
            ay,
            ox,
            oy,
            vx,
            vy,
            radius,
            reach,
            inverse_mass,
            crowd,
            squeeze,
            clearance,
        ] = array;
        Self {
            anchor: [ax, ay],
            offset: [ox, oy],
            velocity: [vx, vy],
            radius,
            reach,
            inverse_mass,
            crowd,
            squeeze,
            clearance,
        }
    }

    #[inline(always)]
    pub fn map<D>(self, mut change: impl FnMut(C) -> D) -> Columns<D> {
        let Self {
            anchor: [ax, ay],
            offset: [ox, oy],
            velocity: [vx, vy],
            ..
        } = self;
        Columns {
            anchor: [change(ax), change(ay)],
            offset: [change(ox), change(oy)],
            velocity: [change(vx), change(vy)],
            radius: change(self.radius),
            reach: change(self.reach),
            inverse_mass: change(self.inverse_mass),
            crowd: change(self.crowd),
            squeeze: change(self.squeeze),
            clearance: change(self.clearance),
        }
    }

    #[inline(always)]
    pub fn each_ref(&self) -> Columns<&C> {
        let Self {
            anchor,
            offset,
            velocity,
            radius,
            reach,
            inverse_mass,
            crowd,
            squeeze,
            clearance,
        } = self;
        let [anchor, offset, velocity] =
            [anchor.each_ref(), offset.each_ref(), velocity.each_ref()];
        Columns {
            anchor,
            offset,
            velocity,
            radius,
            reach,
            inverse_mass,
            crowd,
            squeeze,
            clearance,
        }
    }

    #[inline(always)]
    pub fn each_mut(&mut self) -> Columns<&mut C> {
        let Self {
            anchor,
            offset,
            velocity,
            radius,
            reach,
            inverse_mass,
            crowd,
            squeeze,
            clearance,
        } = self;
        let [anchor, offset, velocity] =
            [anchor.each_mut(), offset.each_mut(), velocity.each_mut()];
        Columns {
            anchor,
            offset,
            velocity,
            radius,
            reach,
            inverse_mass,
            crowd,
            squeeze,
            clearance,
        }
    }
}

impl<C: Deref<Target = [f32]>> Columns<C> {
    pub fn len(&self) -> usize {
        self.radius.len()
    }

    pub fn view(&self) -> Columns<&[f32]> {
        self.each_ref().map(|column| &**column)
    }

    pub fn slice(&self, rows: Range<usize>) -> Columns<&[f32]> {
        self.each_ref().map(|column| &column[rows.clone()])
    }

    /// The columns in whole vectors. Cutting all to one length lets a loop over them drop its bounds checks.
    #[inline(always)]
    pub fn vectors(&self) -> Columns<&[[f32; LANES]]> {
        let count = self.len() / LANES;
        self.each_ref().map(|column| &column.as_chunks().0[..count])
    }

    #[inline]
    pub fn anchor(&self, row: usize) -> Vec2 {
        Vec2::new(self.anchor[0][row], self.anchor[1][row])
    }

    #[inline]
    pub fn offset(&self, row: usize) -> Vec2 {
        Vec2::new(self.offset[0][row], self.offset[1][row])
    }

    #[inline]
    pub fn position(&self, row: usize) -> Vec2 {
        self.anchor(row) + self.offset(row)
    }

    #[inline]
    pub fn exact_position(&self, row: usize) -> DVec2 {
        self.anchor(row).as_dvec2() + self.offset(row).as_dvec2()
    }

    #[inline]
    pub fn velocity(&self, row: usize) -> Vec2 {
        Vec2::new(self.velocity[0][row], self.velocity[1][row])
    }
}

impl Columns<Column> {
    pub fn view_mut(&mut self) -> Columns<&mut [f32]> {
        self.each_mut().map(|column| &mut column[..])
    }

    pub fn set_velocity(&mut self, row: usize, velocity: Vec2) {
        [self.velocity[0][row], self.velocity[1][row]] = velocity.into();
    }

    /// Only for a row that the grid has not filed yet.
    pub fn place(&mut self, row: usize, position: Vec2) {
        [self.anchor[0][row], self.anchor[1][row]] = position.into();
        [self.offset[0][row], self.offset[1][row]] = [0.0; 2];
        self.clearance[row] = 0.0;
    }
}

impl Columns<&mut [f32]> {
    #[inline(always)]
    pub fn vectors_mut(&mut self) -> Columns<&mut [[f32; LANES]]> {
        let count = self.len() / LANES;
        self.each_mut()
            .map(|column| &mut column.as_chunks_mut().0[..count])
    }
}

impl Split for Columns<&mut [f32]> {
    fn split(self, at: usize) -> (Self, Self) {
        let mut back = self;
        let front = back.each_mut().map(|column| {
            column
                .split_off_mut(..at)
                .expect("the split is inside the columns")
        });
        (front, back)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    pub columns: Columns<Column>,
    /// Where the roster keeps the rest of each ball.
    pub slot: Vec<u32>,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.slot.len()
    }

    pub fn get(&self, row: usize) -> Columns<f32> {
        self.columns.each_ref().map(|column| column[row])
    }

    pub fn push(&mut self, values: Columns<f32>, slot: u32) -> usize {
        for (column, value) in self
            .columns
            .each_mut()
            .into_array()
            .into_iter()
            .zip(values.into_array())
        {
            column.0.push(value);
        }
        self.slot.push(slot);
        self.len() - 1
    }

    pub fn resize(&mut self, len: usize) {
        for column in self.columns.each_mut().into_array() {
            column.0.resize(len, 0.0);
        }
        self.slot.resize(len, GONE);
    }
}
