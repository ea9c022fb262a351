//! How many balls there are of each size, from which the grid chooses its cells.

use std::collections::BTreeMap;

use super::columns::{Columns, NO_CONTACTS};
use crate::model::liquid::REACH;

/// Radii are rounded up to a sixteenth of an octave.
#[derive(Clone, Debug, Default)]
pub(crate) struct SizeHistogram {
    colliding: BTreeMap<u32, usize>,
    pub non_colliding: usize,
    /// By the bits of their own radii. Among the others they count by their reach.
    drops: BTreeMap<u32, usize>,
}

impl SizeHistogram {
    /// The count that a ball like this belongs to.
    fn count_mut(&mut self, radius: f32, collides: bool) -> &mut usize {
        if collides {
            let rounded = radius.to_bits().next_multiple_of(1 << 19);
            self.colliding.entry(rounded).or_default()
        } else {
            &mut self.non_colliding
        }
    }

    /// Counts a ball in, or with a `change` of −1 out.
    pub fn count(&mut self, ball: &Columns<f32>, change: isize) {
        let count = self.count_mut(
            ball.radius.max(ball.reach),
            ball.contact_radius != NO_CONTACTS,
        );
        *count = count.strict_add_signed(change);
        if ball.reach > ball.radius {
            let count = self.drops.entry(ball.radius.to_bits()).or_default();
            *count = count.strict_add_signed(change);
            if *count == 0 {
                self.drops.remove(&ball.radius.to_bits());
            }
        }
    }

    /// The radii of the smallest drop and of the largest.
    pub fn drop_radii(&self) -> Option<[f32; 2]> {
        let (smallest, _) = self.drops.first_key_value()?;
        let (largest, _) = self.drops.last_key_value()?;
        Some([smallest, largest].map(|&bits| f32::from_bits(bits)))
    }

    /// How many drops reach further than `low`, and no further than `high`.
    pub fn drops_reaching(&self, low: f32, high: f32) -> usize {
        let reach = |bits: u32| REACH * f32::from_bits(bits);
        let drops = self.drops.iter();
        let chosen = drops.filter(|&(&bits, _)| low < reach(bits) && reach(bits) <= high);
        chosen.map(|(_, count)| count).sum()
    }

    /// No ball that collides is larger.
    pub fn largest_radius(&self) -> f32 {
        self.colliding().last().map_or(0.0, |(radius, _)| radius)
    }

    /// Each radius with its count, the smallest first.
    pub fn colliding(&self) -> impl Iterator<Item = (f32, usize)> + Clone {
        let present = self.colliding.iter().filter(|&(_, &count)| count > 0);
        present.map(|(&bits, &count)| (f32::from_bits(bits), count))
    }
}
