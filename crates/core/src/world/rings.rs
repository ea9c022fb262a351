//! Rings of balls that keep their area, and where a set of balls is as a whole.

use glam::DVec2;

use super::World;
use super::inspect::blobs;

use crate::base::error::{Result, invalid};
use crate::base::ids::BallId;
use crate::model::bodies::PlacedBody;
use crate::model::edits::Edit;
use crate::model::links::Ring;
use crate::model::walls::widen;
use crate::physics::ring::signed_area;

/// Where a body of balls is. See [`World::pose_of`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// Its centre of mass.
    pub position: [f32; 2],
    /// The direction from its first ball to its second, in radians anticlockwise from the x axis.
    pub angle: f32,
}

impl World {
    /// Makes a ring of balls keep the area that it encloses now, like a balloon of water.
    /// It bursts when it loses a ball, or a link between two neighbours.
    pub fn keep_area(&mut self, ring: &[BallId]) -> Result<()> {
        self.add_ring(ring, false)
    }

    pub(super) fn add_ring(&mut self, ring: &[BallId], is_solid: bool) -> Result<()> {
        let balls = &self.model.balls;
        let slots = ring
            .iter()
            .map(|&id| balls.directory.slot(id))
            .collect::<Result<Vec<u32>>>()?;
        if slots.len() < 3 {
            return Err(invalid(
                "ring",
                format_args!("needs at least 3 balls, and has {}", slots.len()),
            ));
        }
        let area = signed_area(slots.len(), |index| balls.position_of_slot(slots[index])) as f32;
        let area = area.clamp(f32::MIN, f32::MAX);
        for &slot in &slots {
            self.model.wake(self.model.balls.directory.row(slot));
        }
        self.model.links.rings.push(Ring {
            slots,
            area,
            is_solid,
        });
        self.model.edits.record(Edit::Links);
        Ok(())
    }

    /// The balls around each blob and polygon that is whole, in the order that they were made.
    pub fn rings(&self) -> impl Iterator<Item = Vec<BallId>> {
        let directory = &self.model.balls.directory;
        let corners = |body: &PlacedBody| {
            body.corner_marks()
                .iter()
                .map(|mark| directory.details(mark.slot).id)
                .collect()
        };
        let mut rings = blobs(self).peekable();
        let mut bodies = self
            .model
            .bodies
            .iter()
            .filter(|body| body.has_outline())
            .map(corners)
            .peekable();
        std::iter::from_fn(move || {
            let is_older = |ring: &Vec<BallId>| {
                bodies
                    .peek()
                    .is_none_or(|body: &Vec<BallId>| ring[0] < body[0])
            };
            rings.next_if(is_older).or_else(|| bodies.next())
        })
    }

    /// Where a body of at least two balls is, such as a polygon.
    pub fn pose_of(&self, balls: &[BallId]) -> Result<Pose> {
        let [first, second, ..] = *balls else {
            return Err(invalid(
                "balls",
                format_args!("needs at least 2, and has {}", balls.len()),
            ));
        };
        let mut moment = DVec2::ZERO;
        let mut mass = 0.0;
        for &id in balls {
            let ball = self.ball(id)?;
            moment += widen(ball.position) * f64::from(ball.mass);
            mass += f64::from(ball.mass);
        }
        let side = widen(self.ball(second)?.position) - widen(self.ball(first)?.position);
        Ok(Pose {
            position: (moment / mass).as_vec2().into(),
            angle: libm::atan2(side.y, side.x) as f32,
        })
    }
}
