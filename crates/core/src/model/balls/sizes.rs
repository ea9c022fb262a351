//! How many balls there are of each size, from which the grid chooses its cells.

use std::collections::BTreeMap;

/// Radii are rounded up to a sixteenth of an octave.
#[derive(Clone, Debug, Default)]
pub(crate) struct SizeHistogram {
    colliding: BTreeMap<u32, usize>,
    pub non_colliding: usize,
}

impl SizeHistogram {
    /// The count that a ball like this belongs to.
    pub fn count_mut(&mut self, radius: f32, collides: bool) -> &mut usize {
        if collides {
            let rounded = radius.to_bits().next_multiple_of(1 << 19);
            self.colliding.entry(rounded).or_default()
        } else {
            &mut self.non_colliding
        }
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
