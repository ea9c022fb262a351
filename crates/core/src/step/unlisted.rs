//! Lays out pairs that no list has as vectors, so that the same rules can run on them.

use fearless_simd::prelude::*;

use super::sums::Sums;
use crate::base::mail::Outbox;
use crate::base::wide::{BLOCK, Wide, WideInt, load, load_int, spilled, splat, width};
use crate::model::balls::Columns;
use crate::notes::{Noted, Notes};

/// A pair's lengths are scaled so that its reach is about this, as in a list.
const SCALED_REACH: f32 = (1 << 29) as f32;

/// Copies of what the rules read of each pair's two balls, padded to whole blocks.
#[derive(Default)]
pub(super) struct PairCopies {
    pub sides: [Noted; 2],
    pairs: Vec<[usize; 2]>,
    rows: [Vec<i32>; 2],
}

/// A vector of those pairs.
pub(super) struct PairVector<'a, S: Simd> {
    /// Those of the lanes that hold a pair.
    pub rows: &'a [[usize; 2]],
    /// Any other lane has the same row twice.
    pub row_vectors: [WideInt<S>; 2],
    /// The pair's lengths for one of the world's.
    pub scale: Wide<S>,
    /// From the first ball to the second, and the second's velocity as the first sees it, in lengths per substep.
    pub line: [Wide<S>; 2],
    pub velocity: [Wide<S>; 2],
}

impl PairCopies {
    pub fn refill(&mut self, columns: &Noted<&[f32]>, pairs: &[[usize; 2]]) {
        self.pairs.clear();
        self.pairs.extend_from_slice(pairs);
        let len = pairs.len().next_multiple_of(BLOCK);
        let unread: &[f32] = &[];
        let read = Noted {
            balls: Columns {
                flags: unread,
                angle: unread,
                push_x: unread,
                push_y: unread,
                ..columns.balls
            },
            notes: Notes {
                contact_count: columns.notes.contact_count,
                pressure: columns.notes.pressure,
                ..Notes::default()
            },
        };
        for (side, (copies, rows)) in self.sides.iter_mut().zip(&mut self.rows).enumerate() {
            rows.clear();
            rows.extend(pairs.iter().map(|pair| pair[side] as i32));
            rows.resize(len, pairs[0][0] as i32);
            let copies = Noted {
                balls: copies.balls.each_mut(),
                notes: copies.notes.each_mut(),
            };
            for (copy, column) in copies.into_array().into_iter().zip(read.into_array()) {
                copy.resize(if column.is_empty() { 0 } else { len });
                for (value, &row) in copy.iter_mut().zip(&*rows) {
                    *value = column[row as usize];
                }
            }
        }
    }

    /// With the padding.
    pub fn len(&self) -> usize {
        self.rows[0].len()
    }

    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, at: usize, dt: f32) -> PairVector<'_, S> {
        let [a, b] = &self.sides;
        let reach = load(simd, &a.radius, at) + load(simd, &b.radius, at);
        let scale = splat(simd, SCALED_REACH) / reach;
        let mut line = [scale; 2];
        let mut velocity = [scale; 2];
        for axis in 0..2 {
            let anchors = load(simd, &b.anchor[axis], at) - load(simd, &a.anchor[axis], at);
            let offsets = load(simd, &b.offset[axis], at) - load(simd, &a.offset[axis], at);
            line[axis] *= anchors + offsets;
            velocity[axis] *=
                (load(simd, &b.velocity[axis], at) - load(simd, &a.velocity[axis], at)) * dt;
        }
        let rest = self.pairs.get(at..).unwrap_or_default();
        PairVector {
            rows: &rest[..rest.len().min(width::<S>())],
            row_vectors: [
                load_int(simd, &self.rows[0], at),
                load_int(simd, &self.rows[1], at),
            ],
            scale,
            line,
            velocity,
        }
    }
}

impl<S: Simd> PairVector<'_, S> {
    /// Sends both balls of each pair their sums. `sums` are the second ball's, and `first_turn` is the first's turn.
    #[inline(always)]
    pub fn send(&self, sums: Sums<Wide<S>>, first_turn: Wide<S>, outbox: &mut Outbox<Sums<f32>>) {
        let [x, y] = [spilled(sums.push[0]), spilled(sums.push[1])];
        let contact_count = spilled(sums.contact_count);
        let overlap = spilled(sums.overlap);
        let turns = [spilled(first_turn), spilled(sums.turn)];
        // Pair by pair, so that the order in which a ball gets its letters does not depend on the width.
        for (lane, &[first, second]) in self.rows.iter().enumerate() {
            let sums = Sums {
                push: [x[lane], y[lane]],
                contact_count: contact_count[lane],
                overlap: overlap[lane],
                turn: turns[1][lane],
            };
            let opposite = Sums {
                push: [-x[lane], -y[lane]],
                turn: turns[0][lane],
                ..sums
            };
            outbox.send(first, opposite);
            outbox.send(second, sums);
        }
    }
}
