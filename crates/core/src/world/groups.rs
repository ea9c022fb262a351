//! Groups: materials, and filters for contacts.

use glam::DVec2;

use super::World;
use crate::base::error::{Result, over_limit};
use crate::base::ids::GroupId;
use crate::base::limits;
use crate::model::edits::Edit;
use crate::model::groups::GroupDef;

impl World {
    /// Adds a group for balls and obstacles to join.
    pub fn add_group(&mut self, group: GroupDef) -> Result<GroupId> {
        group.0.check()?;
        let count = self.model.groups.list.len();
        if count == limits::GROUPS {
            return Err(over_limit(
                "groups",
                count + 1,
                limits::GROUPS,
                "let alike things share a group",
            ));
        }
        self.model.groups.list.push(group.0);
        self.model.edits.record(Edit::Pairs);
        Ok(GroupId(count as u64))
    }

    /// Sets whether the members of two groups, or of one among themselves, touch. At first all do.
    pub fn set_groups_collide(&mut self, a: GroupId, b: GroupId, collide: bool) -> Result<()> {
        let a = self.group_number(a)?;
        let b = self.group_number(b)?;
        let touched = self.model.groups.touch(a, b);
        for (own, other) in [(a, b), (b, a)] {
            let ignores = &mut self.model.groups.list[usize::from(own)].ignores;
            *ignores = (*ignores & !(1 << other)) | (u64::from(!collide) << other);
        }
        self.model.edits.record(Edit::Pairs);
        self.model
            .edits
            .record_sensed([DVec2::splat(f32::MIN.into()), DVec2::splat(f32::MAX.into())]);
        self.model.wake_all();
        if collide && !touched {
            // They may be inside each other.
            self.make_newborn_where(|model, row| [a, b].contains(&model.group(row)));
        }
        Ok(())
    }

    /// Sets whether touches between the members of two groups, or of one among themselves, are reported as they
    /// [begin](crate::Event::TouchBegin) and [end](crate::Event::TouchEnd). Balls, bodies, solid links and obstacles count,
    /// and the container is in the default group.
    pub fn set_touch_events(&mut self, a: GroupId, b: GroupId, on: bool) -> Result<()> {
        let [a, b] = [self.group_number(a)?, self.group_number(b)?];
        for (own, other) in [(a, b), (b, a)] {
            let watches = &mut self.model.groups.list[usize::from(own)].watches;
            *watches = (*watches & !(1 << other)) | (u64::from(on) << other);
        }
        Ok(())
    }

    pub(super) fn group_number(&self, id: GroupId) -> Result<u8> {
        if id.0 < self.model.groups.list.len() as u64 {
            Ok(id.0 as u8)
        } else {
            Err(id.missing())
        }
    }
}
