use glam::DVec2;

use super::World;
use crate::error::{Result, invalid, over_limit};
use crate::ids::{BallId, LinkId};
use crate::link::{Link, LinkDef};
use crate::links::Record;
use crate::links::ring::{Ring, signed_area};
use crate::solver::Lists;
use crate::walls::piece::segments_meet;
use crate::walls::widen;
use crate::{check, limits};

impl World {
    /// Joins two balls. If the link holds them closer than their radii allow, they pass through each other.
    pub fn add_link(&mut self, ends: [BallId; 2], link: LinkDef) -> Result<LinkId> {
        link.0.check()?;
        let slots = [self.roster.slot(ends[0])?, self.roster.slot(ends[1])?];
        if slots[0] == slots[1] {
            return Err(invalid(
                "ends",
                "names the same ball twice; a link joins two different balls",
            ));
        } else if self.links.live == limits::LINKS {
            return Err(over_limit(
                "links",
                limits::LINKS + 1,
                limits::LINKS,
                "use fewer, longer links",
            ));
        }
        let id = LinkId(self.links.next_id);
        let [a, b] = self.places(slots);
        self.links.add(
            id,
            slots,
            link.0.length.unwrap_or(a.distance(b) as f32),
            link.0,
            0.0,
        );
        self.edit_links();
        Ok(id)
    }

    pub(crate) fn edit_links(&mut self) {
        self.links.edited = true;
        self.solver.distrust(Lists::Edited);
    }

    pub(crate) fn places(&self, slots: [u32; 2]) -> [DVec2; 2] {
        slots.map(|slot| self.rows.columns.exact_position(self.roster.row(slot)))
    }

    /// Removes a link.
    pub fn remove_link(&mut self, id: LinkId) -> Result<()> {
        self.links.remove(self.links.index(id)?);
        self.edit_links();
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
            .links
            .iter()
            .filter(|link| segments_meet(blade, self.places(link.ends)))
            .map(|link| link.id)
            .collect();
        cut.iter().try_for_each(|&id| self.remove_link(id))?;
        Ok(cut)
    }

    /// Changes a link's length at rest.
    pub fn set_link_length(&mut self, id: LinkId, length: f32) -> Result<()> {
        let index = self.links.index(id)?;
        self.links.records[index].length =
            check::between("length", length, [0.0, limits::MAGNITUDE])?;
        self.edit_links();
        Ok(())
    }

    /// How many links there are.
    pub fn link_count(&self) -> usize {
        self.links.live
    }

    /// One link.
    pub fn link(&self, id: LinkId) -> Result<Link> {
        self.links
            .index(id)
            .map(|index| self.describe_link(&self.links.records[index]))
    }

    /// Every link, in order of id.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.links.iter().map(|record| self.describe_link(record))
    }

    pub(crate) fn describe_link(&self, record: &Record) -> Link {
        let [a, b] = self.places(record.ends);
        Link {
            id: record.id,
            ends: record.ends.map(|slot| self.roster.entry(slot).id),
            kind: record.spec.kind,
            length: record.length,
            strain: if record.length > 0.0 {
                (a.distance(b) / f64::from(record.length) - 1.0) as f32
            } else {
                0.0
            },
            tension: self.links.tension(record),
            solid: record.spec.solid,
        }
    }

    /// Makes a ring of balls keep the area that it encloses now, like a balloon of water.
    /// It bursts when it loses a ball, or a link between two neighbours.
    pub fn keep_area(&mut self, ring: &[BallId]) -> Result<()> {
        let slots = ring
            .iter()
            .map(|&id| self.roster.slot(id))
            .collect::<Result<Vec<u32>>>()?;
        if slots.len() < 3 {
            return Err(invalid(
                "ring",
                format_args!("needs at least 3 balls, and has {}", slots.len()),
            ));
        }
        let area = signed_area(slots.len(), |index| {
            self.rows
                .columns
                .exact_position(self.roster.row(slots[index]))
        });
        self.links.rings.push(Ring {
            slots,
            area: area as f32,
        });
        Ok(())
    }
}
