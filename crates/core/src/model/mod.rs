//! What exists: balls, links, bodies, joints, walls, groups and forces. It calls nothing of the solver, whose
//! [notes](crate::notes) on the balls are kept apart.

pub(crate) mod balls;
pub(crate) mod bodies;
pub(crate) mod edits;
pub(crate) mod event;
pub(crate) mod forces;
pub(crate) mod groups;
pub(crate) mod joints;
pub(crate) mod links;
pub(crate) mod liquid;
pub(crate) mod roster;
pub(crate) mod settings;
pub(crate) mod traits;
pub(crate) mod walls;

use glam::Vec2;

use balls::flags::IN_ISLAND;
use balls::{Balls, Columns, NONE};
use bodies::Bodies;
use edits::{Edit, EditLog};
use event::Target;
use forces::Forces;
use groups::{Groups, Material};
use joints::Joints;
use links::{Links, Ring};
use roster::Roster;
use settings::{Clock, Settings};
use walls::Walls;

use crate::base::ids::BallId;
use crate::base::tree::around;

#[derive(Clone, Debug, Default)]
pub(crate) struct Model {
    pub settings: Settings,
    pub clock: Clock,
    pub balls: Balls,
    pub links: Links,
    pub bodies: Bodies,
    pub joints: Joints,
    /// What touched when the last frame ended, among the groups that are watched. In order.
    pub touches: Vec<(BallId, Target)>,
    pub walls: Walls,
    pub groups: Groups,
    pub forces: Forces,
    pub edits: EditLog,
}

impl Model {
    /// Simulated seconds so far.
    pub fn time(&self) -> f64 {
        self.clock.time(self.settings.frame_rate)
    }

    /// Has a ball treated as if it were born where it is: its pairs are found afresh, and it starts no larger than its room.
    /// Returns its new row.
    pub fn make_newborn(&mut self, row: usize) -> usize {
        self.note_leaving(row);
        self.edits.record_row(row);
        self.balls.make_newborn(row)
    }

    /// Call it before a ball is taken from its place. A solid link that sleeps under it would not feel it go.
    pub fn note_leaving(&mut self, row: usize) {
        let columns = &self.balls.columns;
        if columns.has(row, IN_ISLAND) && !columns.is_drop(row) {
            let radius = f64::from(columns.radius[row]);
            self.edits
                .record_freed(around([columns.exact_position(row); 2], radius));
        }
    }

    /// Removes the link with this index.
    pub fn remove_link(&mut self, index: usize) {
        self.note_link_change(index);
        self.links.remove(index);
        let ends = self.links.records[index].ends;
        self.burst_rings(|ring| ring.has_side(ends));
    }

    pub fn burst_rings(&mut self, bursts: impl Fn(&Ring) -> bool) {
        if self.links.rings.iter().any(&bursts) {
            self.set_tangles(Vec::new());
            self.links.rings.retain(|ring| !bursts(ring));
            self.edits.record(Edit::Links);
        }
    }

    /// Sets which rings pass through each other. The balls of those that stop doing so may be inside each other.
    pub fn set_tangles(&mut self, tangles: Vec<[usize; 2]>) {
        if tangles == self.links.tangles {
            return;
        }
        let parted = self
            .links
            .tangles
            .iter()
            .filter(|pair| tangles.binary_search(pair).is_err());
        let slots: Vec<u32> = parted
            .flatten()
            .flat_map(|&ring| self.links.rings[ring].slots.clone())
            .collect();
        for slot in slots {
            self.make_newborn(self.balls.directory.row(slot));
        }
        self.links.set_tangles(tangles);
        self.edits.record(Edit::Pairs);
    }

    /// Call it while the link exists. It may decide whether the balls around it touch.
    pub fn note_link_change(&mut self, index: usize) {
        self.edits.record_link(index);
        let ends = self.links.records[index].ends;
        for slot in ends {
            self.wake(self.balls.directory.row(slot));
        }
        if self.clock.frame == 0 && self.balls.sorted_rows == 0 {
            return;
        }
        let reach = 2.0 * self.balls.sizes.largest_radius();
        for slot in self.links.tied_close_to(ends, reach) {
            let row = self.balls.directory.row(slot);
            if self.balls.columns.collides(row) {
                self.make_newborn(row);
            }
        }
    }

    #[inline]
    pub fn wake(&mut self, row: usize) {
        self.balls.columns.wake(row);
        self.edits.record_row(row);
    }

    /// Gives each row a force for the coming frame.
    pub fn set_pushes(&mut self, pushes: Vec<Vec2>) {
        let columns = &mut self.balls.columns;
        columns.push_x.resize(pushes.len());
        columns.push_y.resize(pushes.len());
        for (row, push) in pushes.into_iter().enumerate() {
            [columns.push_x[row], columns.push_y[row]] = push.into();
            if push != Vec2::ZERO && columns.is_asleep(row) {
                columns.wake(row);
            }
        }
        self.edits.record(Edit::Balls);
    }

    pub fn wake_all(&mut self) {
        (0..self.balls.row_count()).for_each(|row| self.balls.columns.wake(row));
        self.edits.record(Edit::Balls);
    }

    /// Frees the room that removed balls and links take, once they are the majority.
    pub fn compact(&mut self) {
        if let Some(new_slots) = self.balls.directory.compact() {
            for slot in self.balls.slots.iter_mut().filter(|slot| **slot != NONE) {
                *slot = new_slots[*slot as usize];
            }
            self.links.compact(|slot| new_slots[slot as usize]);
            self.bodies.compact(|slot| new_slots[slot as usize]);
            self.edits.record(Edit::Links);
        } else if self.links.records.len() > 2 * self.links.count() {
            self.links.compact(|slot| slot);
            self.edits.record(Edit::Links);
        }
        if self.bodies.list.len() > self.bodies.live {
            self.bodies.compact(|slot| slot);
        }
    }

    #[inline]
    pub fn roster(&self) -> Roster<'_> {
        Roster {
            slots: &self.balls.slots,
            directory: &self.balls.directory,
            groups: &self.groups,
            links: &self.links,
            bodies: &self.bodies,
            joints: &self.joints,
        }
    }

    /// Parts the model into the balls' columns, to be written, and what may be read meanwhile.
    pub fn split(&mut self) -> (Columns<&mut [f32]>, Surroundings<'_>) {
        let roster = Roster {
            slots: &self.balls.slots,
            directory: &self.balls.directory,
            groups: &self.groups,
            links: &self.links,
            bodies: &self.bodies,
            joints: &self.joints,
        };
        let surroundings = Surroundings {
            roster,
            walls: &self.walls,
            forces: &self.forces,
        };
        (self.balls.columns.view_mut(), surroundings)
    }

    /// The material of the ball in a row.
    #[inline]
    pub fn material(&self, row: usize) -> Material {
        self.roster().material(row)
    }

    /// The group of the ball in a row.
    #[inline]
    pub fn group(&self, row: usize) -> u8 {
        self.roster().group(row)
    }

    /// Two drops have no contact. Only their pressure parts them.
    #[inline]
    pub fn are_drops(&self, rows: [usize; 2]) -> bool {
        rows.into_iter().all(|row| self.balls.columns.is_drop(row))
    }

    /// Whether the balls in two rows can push each other.
    #[inline]
    pub fn may_touch(&self, rows @ [a, b]: [usize; 2]) -> bool {
        let columns = &self.balls.columns;
        columns.inverse_mass[a] + columns.inverse_mass[b] > 0.0
            && self
                .roster()
                .lets_touch(rows, columns.radius[a] + columns.radius[b])
    }
}

/// All that a step reads of the model while it writes the balls' columns.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub roster: Roster<'a>,
    pub walls: &'a Walls,
    pub forces: &'a Forces,
}
