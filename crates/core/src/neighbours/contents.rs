//! What kinds of ball a batch was filed with, so that its list is made with no more work than they need.

use crate::model::balls::{Columns, NONE};
use crate::model::roster::Roster;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contents {
    /// A bit for each group.
    pub groups: u64,
    pub any_drops: bool,
    pub any_solids: bool,
    /// The bits of the least reach and of the greatest, which are in the same order as the numbers.
    reaches: [u32; 2],
    /// The reach that most of its balls seem to have: at least two of three that are picked.
    pub usual_reach: Option<f32>,
}

impl Contents {
    /// `rows` are those that the batch's balls have in `columns`.
    pub fn of(rows: &[u32], columns: &Columns<&[f32]>, slots: &[u32], roster: Roster<'_>) -> Self {
        let radii = columns.radius;
        let reaches = &columns.by_reach().radius[..radii.len()];
        let mut contents = Self {
            groups: 1,
            reaches: [u32::MAX, 0],
            ..Self::default()
        };
        for &row in rows {
            let (reach, radius) = (reaches[row as usize], radii[row as usize]);
            contents.any_drops |= reach > radius;
            contents.any_solids |= reach <= radius;
            contents.reaches[0] = contents.reaches[0].min(reach.to_bits());
            contents.reaches[1] = contents.reaches[1].max(reach.to_bits());
        }
        let reach_at =
            |quarter: usize| Some(reaches[*rows.get(rows.len() * quarter / 4)? as usize]);
        let [a, b, c] = [1, 2, 3].map(reach_at);
        contents.usual_reach = if a == b {
            a
        } else {
            c.filter(|_| c == a || c == b)
        };
        if roster.groups.list.len() > 1 {
            let balls = slots.iter().filter(|&&slot| slot != NONE);
            let groups = balls.map(|&slot| roster.directory.group(slot));
            contents.groups = groups.fold(0, |bits, group| bits | 1 << group);
        }
        contents
    }

    pub fn merged(self, other: Self) -> Self {
        Self {
            groups: self.groups | other.groups,
            any_drops: self.any_drops | other.any_drops,
            any_solids: self.any_solids | other.any_solids,
            reaches: [
                self.reaches[0].min(other.reaches[0]),
                self.reaches[1].max(other.reaches[1]),
            ],
            usual_reach: None,
        }
    }

    /// False only if none of its balls has this reach.
    pub fn may_have(self, reach: f32) -> bool {
        (self.reaches[0]..=self.reaches[1]).contains(&reach.to_bits())
    }

    /// The reach of all its balls, if they have only one.
    pub fn shared_radius(self) -> Option<f32> {
        let [least, greatest] = self.reaches;
        (least == greatest).then_some(f32::from_bits(least))
    }
}
