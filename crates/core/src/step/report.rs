//! What a frame has to tell: its events, the forces on obstacles, and why it failed.

use std::collections::BTreeMap;

use glam::DVec2;

use crate::base::error::{Error, ErrorKind, error};
use crate::base::ids::BallId;
use crate::model::Model;
use crate::model::event::{Event, Impact, Target};

/// What one batch has to report so far in this frame.
#[derive(Clone, Debug, Default)]
pub(super) struct Observations {
    pub impacts: Vec<Impact>,
    obstacle_impulses: Vec<(u32, DVec2)>,
}

impl Observations {
    pub fn push_obstacle(&mut self, obstacle: u32, impulse: DVec2) {
        match self.obstacle_impulses.last_mut() {
            Some((last, total)) if *last == obstacle => *total += impulse,
            _ => self.obstacle_impulses.push((obstacle, impulse)),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    pub events: Vec<Event>,
    /// The impacts of the last frame, in order.
    pub recent_impacts: Vec<(BallId, Target)>,
    /// For each obstacle.
    pub(super) obstacle_impulses: Vec<DVec2>,
}

impl Report {
    pub(super) fn begin(&mut self, model: &Model) {
        self.events.clear();
        self.obstacle_impulses.clear();
        self.obstacle_impulses
            .resize(model.walls.obstacles.len(), DVec2::ZERO);
    }

    /// `torn` has the indices of the links that tore.
    pub(super) fn end(
        &mut self,
        model: &mut Model,
        batches: &mut [impl AsMut<Observations>],
        torn: Vec<u32>,
    ) {
        self.weigh_obstacles(model, batches);
        self.report_impacts(batches);
        for index in torn {
            let link = model.links.records[index as usize];
            let ends = link.ends.map(|slot| model.balls.directory.details(slot).id);
            self.events.push(Event::Tear {
                link: link.id,
                ends,
            });
            model.remove_link(index as usize);
        }
    }

    fn weigh_obstacles(&mut self, model: &mut Model, batches: &mut [impl AsMut<Observations>]) {
        for batch in batches {
            for (obstacle, impulse) in batch.as_mut().obstacle_impulses.drain(..) {
                self.obstacle_impulses[obstacle as usize] += impulse;
            }
        }
        let frame_rate = f64::from(model.settings.frame_rate);
        for (obstacle, impulse) in model
            .walls
            .obstacles
            .iter_mut()
            .zip(&self.obstacle_impulses)
        {
            obstacle.force = (impulse * frame_rate).as_vec2().into();
        }
    }

    /// A blow can take several substeps. It is reported once, at its greatest speed.
    fn report_impacts(&mut self, batches: &mut [impl AsMut<Observations>]) {
        let mut hardest: BTreeMap<(BallId, Target), f32> = BTreeMap::new();
        for impact in batches
            .iter_mut()
            .flat_map(|batch| batch.as_mut().impacts.drain(..))
        {
            let speed = hardest.entry((impact.ball, impact.target)).or_default();
            *speed = speed.max(impact.speed);
        }
        for (&(ball, target), &speed) in &hardest {
            let goes_on = matches!(target, Target::Ball(_))
                && self.recent_impacts.binary_search(&(ball, target)).is_ok();
            if !goes_on {
                self.events.push(Event::Impact {
                    ball,
                    target,
                    speed,
                });
            }
        }
        self.recent_impacts.clear();
        self.recent_impacts.extend(hardest.into_keys());
    }
}

/// Blames the first ball whose speed is not finite, or else the fastest.
pub(super) fn runaway(model: &Model) -> Error {
    let directory = &model.balls.directory;
    let speed = |slot: &u32| {
        model
            .balls
            .columns
            .velocity(directory.row(*slot))
            .length_squared()
    };
    let overflowed = directory.live_slots().find(|slot| !speed(slot).is_finite());
    let fastest = || {
        directory
            .live_slots()
            .max_by(|a, b| speed(a).total_cmp(&speed(b)))
    };
    let id = directory
        .details(overflowed.or_else(fastest).unwrap_or(0))
        .id;
    let frame = model.clock.frame + 1;
    let remedy = "use weaker forces, a higher frame rate or other units";
    error(
        ErrorKind::NotFinite,
        format!("the motion of {id} stopped being finite in frame {frame}; {remedy}"),
    )
}
