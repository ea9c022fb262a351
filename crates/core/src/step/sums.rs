//! What all that acts on a ball adds up to in a substep.

use glam::Vec2;

use crate::base::columns::Column;

/// In the world's units: for one ball, a vector of them, or a batch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sums<T> {
    /// The impulse times the substep.
    pub push: [T; 2],
    pub contact_count: T,
    pub overlap: T,
    /// The impulse along its surface, times the substep.
    pub turn: T,
}

impl<T> Sums<T> {
    #[inline(always)]
    pub fn all(value: T) -> Self
    where
        T: Copy,
    {
        Self::from_array([value; 5])
    }

    #[inline(always)]
    fn from_array([x, y, contact_count, overlap, turn]: [T; 5]) -> Self {
        Self {
            push: [x, y],
            contact_count,
            overlap,
            turn,
        }
    }

    #[inline(always)]
    fn each_mut(&mut self) -> [&mut T; 5] {
        let [x, y] = &mut self.push;
        [
            x,
            y,
            &mut self.contact_count,
            &mut self.overlap,
            &mut self.turn,
        ]
    }
}

impl Sums<Column> {
    /// For a batch of this many rows. They hold whatever the last batch left.
    #[inline(always)]
    pub fn for_rows(&mut self, rows: usize) -> Sums<&mut [f32]> {
        Sums::from_array(self.each_mut().map(|column| {
            if column.len() < rows {
                column.resize(rows);
            }
            &mut column[..rows]
        }))
    }
}

impl Sums<&mut [f32]> {
    /// All cut to one length, so that a loop over them needs only one check of its bounds.
    #[inline(always)]
    pub fn cut(&mut self, rows: usize) -> Sums<&mut [f32]> {
        let [x, y, contact_count, overlap, turn] = self.each_mut();
        Sums {
            push: [&mut x[..rows], &mut y[..rows]],
            contact_count: &mut contact_count[..rows],
            overlap: &mut overlap[..rows],
            turn: &mut turn[..rows],
        }
    }

    pub fn clear(&mut self) {
        for column in self.each_mut() {
            column.fill(0.0);
        }
    }

    #[inline]
    pub fn add(&mut self, row: usize, mut more: Sums<f32>) {
        for (column, more) in self.each_mut().into_iter().zip(more.each_mut()) {
            column[row] += *more;
        }
    }

    #[inline]
    pub fn add_push(&mut self, row: usize, push: Vec2) {
        self.push[0][row] += push.x;
        self.push[1][row] += push.y;
    }
}
