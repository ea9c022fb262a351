//! A drag that moves or turns something for good. Time waits for it.

use std::f32::consts::PI;

use glam::{Affine2, Vec2};
use jostle_core::Result;

use super::stroke::Stroke;
use crate::geometry::contained;
use crate::keys::Ruler;
use crate::stage::{Part, PartId, Stage};

/// A turn that comes within the second angle of a multiple of the first snaps to that.
const NOTCH: f32 = PI / 12.0;
const SNAP: f32 = PI / 72.0;

pub(crate) struct Shift {
    part: PartId,
    /// What it turns about, if it turns.
    pivot: Option<Vec2>,
    /// All that moves. It is empty until the stroke is more than a click.
    lifted: Vec<Part>,
    done: Affine2,
}

impl Shift {
    pub fn new(part: PartId, pivot: Option<Vec2>) -> Self {
        Self {
            part,
            pivot,
            lifted: Vec::new(),
            done: Affine2::IDENTITY,
        }
    }

    fn turn(pivot: Vec2, stroke: &Stroke) -> Affine2 {
        let [from, to] =
            [stroke.start(), stroke.end()].map(|end| (end - pivot).normalize_or(Vec2::Y));
        let angle = from.angle_to(to);
        let notch = (angle / NOTCH).round() * NOTCH;
        let angle = if (angle - notch).abs() < SNAP {
            notch
        } else {
            angle
        };
        Affine2::from_angle_translation(angle, pivot) * Affine2::from_translation(-pivot)
    }

    /// As far along the stroke as keeps the free balls in the container.
    fn slide(&self, stage: &Stage, stroke: &Stroke) -> Affine2 {
        let world = stage.world();
        let mut more = stroke.end() - stroke.start() - self.done.translation;
        let balls = self
            .lifted
            .iter()
            .flat_map(|part| &part.balls)
            .flat_map(|&id| world.ball(id));
        for ball in balls.filter(|ball| !ball.pinned) {
            let from = Vec2::from(ball.position);
            more = contained(world, from + more, ball.radius) - from;
        }
        Affine2::from_translation(stroke.ruler().snap(self.done.translation + more))
    }

    pub(super) fn follow(&mut self, stage: &mut Stage, stroke: &Stroke) -> Result<()> {
        if self.lifted.is_empty() {
            if stroke.drag().is_none() {
                return Ok(());
            }
            self.lifted = stage.lift(self.part)?;
        }
        let whole = match self.pivot {
            Some(pivot) => Self::turn(pivot, stroke),
            None => self.slide(stage, stroke),
        };
        stage.move_things(&self.lifted, whole * self.done.inverse())?;
        self.done = whole;
        Ok(())
    }

    pub(super) fn finish(&self, stage: &mut Stage, stroke: &Stroke) -> Result<()> {
        // Finer than the stroke, so that what fitted together still does.
        stage.move_tables(
            &self.lifted,
            self.done,
            Ruler::finer_than(0.1 * stroke.point),
        )
    }
}
