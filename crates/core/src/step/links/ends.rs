//! Which links pull on a node.

use glam::Vec2;

use crate::model::links::Links;

/// The places of the impulses of a node's links, by the end that it is at. Two at each covers ropes, cloth and webs.
/// A gap names place 0, which is always zero.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ends {
    places: [[u32; 2]; 2],
    pub has_more: bool,
}

/// The rest: each place, and 1 or −1 for the first end or the second.
pub(super) type MoreEnds = Box<[(u32, f32)]>;

impl Ends {
    pub fn of(links: &Links, slot: u32) -> (Self, MoreEnds) {
        let mut places = [[0; 2]; 2];
        let mut more = Vec::new();
        for (index, _) in links.of(slot) {
            let end = usize::from(links.records[index].ends[1] == slot);
            let place = index as u32 + 1;
            match places[end].iter_mut().find(|taken| **taken == 0) {
                Some(gap) => *gap = place,
                None => more.push((place, [1.0, -1.0][end])),
            }
        }
        (
            Self {
                places,
                has_more: !more.is_empty(),
            },
            more.into(),
        )
    }

    #[inline(always)]
    pub fn sum(&self, more: &MoreEnds, impulses: &[[f32; 2]]) -> Vec2 {
        let impulse = |place: u32| Vec2::from(impulses[place as usize]);
        let [[a, b], [c, d]] = self.places;
        let usual = (impulse(a) + impulse(b)) - (impulse(c) + impulse(d));
        if self.has_more {
            more.iter()
                .fold(usual, |sum, &(place, sign)| sum + impulse(place) * sign)
        } else {
            usual
        }
    }
}
