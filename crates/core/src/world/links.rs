use glam::DVec2;

use super::World;
use crate::base::error::{Result, invalid, over_limit};
use crate::base::ids::{BallId, LinkId};
use crate::base::{check, limits};

use crate::model::links::{Link, LinkDef, PlacedLink};
use crate::model::walls::segment::segments_meet;
use crate::model::walls::widen;

impl World {
    /// Joins two balls. If the link holds them closer than their radii allow, they pass through each other.
    pub fn add_link(&mut self, ends: [BallId; 2], link: LinkDef) -> Result<LinkId> {
        link.0.check()?;
        let slots = [
            self.model.balls.directory.slot(ends[0])?,
            self.model.balls.directory.slot(ends[1])?,
        ];
        if slots[0] == slots[1] {
            return Err(invalid(
                "ends",
                "names the same ball twice; a link joins two different balls",
            ));
        } else if self.model.links.count() == limits::LINKS {
            return Err(over_limit(
                "links",
                limits::LINKS + 1,
                limits::LINKS,
                "use fewer, longer links",
            ));
        }
        let [a, b] = self.end_positions(slots);
        let length = check::between(
            "length",
            link.0.length.unwrap_or(a.distance(b) as f32),
            [0.0, limits::MAGNITUDE],
        )?;
        let id = self.model.links.add(slots, length, link.0);
        self.model
            .note_link_change(self.model.links.records.len() - 1);
        Ok(id)
    }

    pub(crate) fn end_positions(&self, slots: [u32; 2]) -> [DVec2; 2] {
        slots.map(|slot| self.model.balls.position_of_slot(slot))
    }

    /// The index of a link that is about to be changed. If it is the side of a body, that comes apart.
    fn loosen_link(&mut self, id: LinkId) -> Result<usize> {
        let index = self.model.links.index(id)?;
        let link = self.model.links.records[index];
        if link.is_side {
            self.break_up_body_of(link.ends[0]);
        }
        Ok(index)
    }

    /// Removes a link. A polygon that loses a side comes apart into loose balls and rods.
    pub fn remove_link(&mut self, id: LinkId) -> Result<()> {
        let index = self.loosen_link(id)?;
        self.model.remove_link(index);
        Ok(())
    }

    /// Removes the links that cross a segment, and returns them in order of id.
    pub fn cut_links(
        &mut self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
    ) -> Result<Vec<LinkId>> {
        let blade = [
            widen(check::point("from", from)?),
            widen(check::point("to", to)?),
        ];
        let cut: Vec<LinkId> = self
            .model
            .links
            .with_sides()
            .filter(|link| segments_meet(blade, self.end_positions(link.ends)))
            .map(|link| link.id)
            .collect();
        cut.iter().try_for_each(|&id| self.remove_link(id))?;
        Ok(cut)
    }

    /// Changes a link's length at rest. If it is the side of a polygon, that comes apart into loose balls and rods.
    pub fn set_link_length(&mut self, id: LinkId, length: f32) -> Result<()> {
        self.model.links.index(id)?;
        check::between("length", length, [0.0, limits::MAGNITUDE])?;
        let index = self.loosen_link(id)?;
        self.model.links.records[index].length = length;
        self.model.note_link_change(index);
        Ok(())
    }

    /// How many links there are.
    pub fn link_count(&self) -> usize {
        self.model.links.count()
    }

    /// One link.
    pub fn link(&self, id: LinkId) -> Result<Link> {
        self.model
            .links
            .index(id)
            .map(|index| self.describe_link(&self.model.links.records[index]))
    }

    /// Every link, in order of id.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.model
            .links
            .with_sides()
            .map(|record| self.describe_link(record))
    }

    fn describe_link(&self, record: &PlacedLink) -> Link {
        let [a, b] = self.end_positions(record.ends);
        Link {
            id: record.id,
            ends: record
                .ends
                .map(|slot| self.model.balls.directory.details(slot).id),
            kind: record.spec.kind,
            length: record.length,
            strain: if record.length > 0.0 {
                (a.distance(b) / f64::from(record.length) - 1.0) as f32
            } else {
                0.0
            },
            tension: record.tension,
            solid: record.spec.solid,
        }
    }
}
