//! Which links pull on each ball.

use glam::Vec2;

/// The places of a ball's links, by the end that the ball is at. Two at each covers ropes, cloth and webs.
type Usual = [[u32; 2]; 2];

#[derive(Clone, Debug, Default)]
pub(super) struct Ends {
    /// For each directory slot. A gap holds a place that has no impulse.
    usual: Vec<Usual>,
    /// The rest, as slot, end and place, in order; and where each slot's begin, unless there are none.
    others: Vec<[u32; 3]>,
    other_starts: Vec<u32>,
}

impl Ends {
    /// From each link's slots and place.
    pub fn new(slot_count: usize, links: impl Iterator<Item = ([u32; 2], u32)>, gap: u32) -> Self {
        let mut ends = Self {
            usual: vec![[[gap; 2]; 2]; slot_count],
            ..Self::default()
        };
        for (slots, place) in links {
            for (end, slot) in slots.into_iter().enumerate() {
                match ends.usual[slot as usize][end]
                    .iter_mut()
                    .find(|taken| **taken == gap)
                {
                    Some(free) => *free = place,
                    None => ends.others.push([slot, end as u32, place]),
                }
            }
        }
        if !ends.others.is_empty() {
            ends.others.sort_unstable();
            ends.other_starts.resize(slot_count + 1, 0);
            ends.others
                .iter()
                .for_each(|&[slot, ..]| ends.other_starts[slot as usize + 1] += 1);
            (0..slot_count).for_each(|slot| ends.other_starts[slot + 1] += ends.other_starts[slot]);
        }
        ends
    }

    /// Sums the impulses on the ball in each of these slots. A link's is the one on its first end.
    #[inline(always)]
    pub fn sum(&self, impulses: &[[f32; 2]], slots: &[u32], sums: &mut [[f32; 2]]) {
        let impulse = |place: u32| Vec2::from(impulses[place as usize]);
        for (sum, &slot) in sums.iter_mut().zip(slots) {
            *sum = match self.usual.get(slot as usize) {
                Some(&[[a, b], [c, d]]) => {
                    ((impulse(a) + impulse(b)) - (impulse(c) + impulse(d))).into()
                }
                None => [0.0; 2],
            };
        }
        for (sum, &slot) in sums
            .iter_mut()
            .zip(slots)
            .take_while(|_| !self.others.is_empty())
        {
            let Some(&[start, end]) = self.other_starts.get(slot as usize..slot as usize + 2)
            else {
                continue;
            };
            for &[_, end, place] in &self.others[start as usize..end as usize] {
                *sum = (Vec2::from(*sum)
                    + if end == 0 {
                        impulse(place)
                    } else {
                        -impulse(place)
                    })
                .into();
            }
        }
    }
}
