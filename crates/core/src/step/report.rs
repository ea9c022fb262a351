//! What a frame has to tell: its events, the forces on obstacles, and why it failed.

use glam::{DVec2, DVec3, Vec2};

use super::substep::Listening;
use super::supports::{Support, Supports};
use crate::base::error::{Error, ErrorKind, error};
use crate::base::ids::{self, BallId, ObstacleId};
use crate::base::order::Order;
use crate::model::Model;
use crate::model::event::{Event, Impact, Target};
use crate::model::joints::PlacedJoint;
use crate::model::walls::Walls;
use crate::physics::wall::WallContact;

/// An impact between two balls.
pub(super) struct Blow {
    pub balls: [BallId; 2],
    pub point: DVec2,
    /// It points at the first.
    pub normal: DVec2,
    pub speed: f32,
    pub impulse: f32,
}

/// What one task has come across in a substep.
#[derive(Clone, Debug, Default)]
pub(super) struct Observations {
    /// The rows of the pairs that are left to strike.
    pub strikes: Vec<[usize; 2]>,
    /// Those of the other pairs that met hard enough to report, with their closing speeds.
    pub blows: Vec<([usize; 2], f32)>,
    pub impacts: Vec<Impact>,
    pub supports: Vec<Support>,
    /// By the obstacle's place in the world's list: the impulse, and its moment about the origin.
    pub obstacle_impulses: Vec<(u32, DVec3)>,
}

impl Observations {
    #[inline]
    pub fn push_obstacle(&mut self, obstacle: u32, impulse: DVec2, point: DVec2) {
        let impulse = impulse.extend(point.perp_dot(impulse));
        match self.obstacle_impulses.last_mut() {
            Some((last, total)) if *last == obstacle => *total += impulse,
            _ => self.obstacle_impulses.push((obstacle, impulse)),
        }
    }

    pub fn note_blow(&mut self, blow: Blow) {
        let [a, b] = blow.balls;
        self.impacts.push(Impact {
            ball: a.min(b),
            target: Target::Ball(a.max(b)),
            speed: blow.speed,
            point: blow.point.as_vec2(),
            normal: if a < b { blow.normal } else { -blow.normal }.as_vec2(),
            impulse: blow.impulse,
        });
    }

    /// Makes impacts of the `blows`, once the batches have moved the balls.
    pub fn locate_blows(&mut self, model: &Model) {
        let columns = &model.balls.columns;
        while let Some((rows @ [a, b], speed)) = self.blows.pop() {
            let normal = columns.between(b, a).as_dvec2().normalize_or(DVec2::Y);
            self.note_blow(Blow {
                balls: rows.map(|row| model.balls.details(row).id),
                point: columns.exact_position(a) - normal * f64::from(columns.radius[a]),
                normal,
                speed,
                impulse: speed / (columns.inverse_mass[a] + columns.inverse_mass[b]),
            });
        }
    }

    /// Notes what one ball did to the walls that turned it.
    #[inline(always)]
    pub fn note_walls(
        &mut self,
        walls: &Walls,
        contacts: &[WallContact],
        inverse_mass: f32,
        listening: Listening,
        id: impl Fn() -> BallId,
    ) {
        for contact in contacts {
            if let Some(obstacle) = contact.obstacle {
                self.push_obstacle(
                    obstacle,
                    contact.velocity_change * f64::from(-1.0 / inverse_mass),
                    contact.point,
                );
            }
            if listening.keeps_supports {
                self.supports.push(Support {
                    ball: id(),
                    target: wall_target(walls, contact.obstacle),
                    point: contact.point,
                    normal: contact.normal.as_vec2(),
                    force: contact.velocity_change.as_vec2() / inverse_mass,
                });
            }
            let speed = contact.closing_speed as f32;
            let threshold = listening.impact_threshold;
            if threshold.is_some_and(|threshold| speed >= threshold && speed > 0.0) {
                self.impacts.push(Impact {
                    ball: id(),
                    target: wall_target(walls, contact.obstacle),
                    speed,
                    point: contact.point.as_vec2(),
                    normal: contact.normal.as_vec2(),
                    impulse: contact.velocity_change.dot(contact.normal) as f32 / inverse_mass,
                });
            }
        }
    }

    /// Takes over what a batch has to report. The impulses stay there too, in case it is skipped in the next substep.
    #[inline]
    pub fn report_for(&mut self, batch: &mut Self) {
        // Most have nothing, and are best left unwritten in the cache of the thread that has them.
        if batch.blows.len() + batch.impacts.len() + batch.supports.len() > 0 {
            self.supports.append(&mut batch.supports);
            self.blows.append(&mut batch.blows);
            self.impacts.append(&mut batch.impacts);
        }
        self.obstacle_impulses
            .extend_from_slice(&batch.obstacle_impulses);
    }

    /// Takes over all that a task has found.
    #[inline]
    pub fn take_from(&mut self, task: &mut Self) {
        self.report_for(task);
        task.forget_impulses();
        if !task.strikes.is_empty() {
            self.strikes.append(&mut task.strikes);
        }
    }

    #[inline]
    pub fn forget_impulses(&mut self) {
        if !self.obstacle_impulses.is_empty() {
            self.obstacle_impulses.clear();
        }
    }
}

/// For the obstacle with this place in the world's list, or else the container.
pub(super) fn wall_target(walls: &Walls, obstacle: Option<u32>) -> Target {
    obstacle.map_or(Target::Container, |index| {
        Target::Obstacle(ObstacleId(walls.obstacles[index as usize].id))
    })
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    pub events: Vec<Event>,
    /// The impacts of the last frame, in order.
    pub recent_impacts: Vec<(BallId, Target)>,
    /// All that has met in it, however softly, while touches are watched.
    pub met: Vec<(BallId, Target)>,
    pub supports: Supports,
    pub(super) observations: Observations,
    /// For each obstacle, in this frame so far, with the moment about its pivot.
    obstacle_impulses: Vec<DVec3>,
}

impl Report {
    pub(super) fn begin(&mut self, model: &Model) {
        self.events.clear();
        self.observations.supports.clear();
        self.obstacle_impulses.clear();
        self.obstacle_impulses
            .resize(model.walls.obstacles.len(), DVec3::ZERO);
    }

    pub(super) fn end_substep(&mut self, walls: &Walls) {
        for (obstacle, impulse) in self.observations.obstacle_impulses.drain(..) {
            let pivot = DVec2::from(walls.obstacles[obstacle as usize].position);
            self.obstacle_impulses[obstacle as usize] +=
                impulse - DVec3::Z * pivot.perp_dot(impulse.truncate());
        }
    }

    /// After the last substep, and before any more balls fall asleep. The new ones were noted for this much `time`.
    pub(super) fn keep_supports(&mut self, model: &Model, time: f32, any_asleep: bool) {
        let Model { balls, walls, .. } = model;
        let frame = 1.0 / f64::from(model.settings.frame_rate);
        if any_asleep {
            self.supports.keep_sleepers(balls, |support| {
                if let Target::Obstacle(id) = support.target
                    && let Some(index) = ids::find(&walls.obstacles, id.0, |obstacle| obstacle.id)
                {
                    let impulse = support.force.as_dvec2() * -frame;
                    let arm = support.point - DVec2::from(walls.obstacles[index].position);
                    self.obstacle_impulses[index] += impulse.extend(arm.perp_dot(impulse));
                }
            });
        } else {
            self.supports.clear();
        }
        let is_asleep = |id: BallId| balls.row(id).is_ok_and(|row| balls.columns.is_asleep(row));
        let found = self.observations.supports.drain(..);
        let awake = found.filter(|support| !any_asleep || !is_asleep(support.ball));
        self.supports.add(awake, time);
    }

    /// `torn` has the indices of the links that tore.
    pub(super) fn end(&mut self, model: &mut Model, torn: impl Iterator<Item = usize>) {
        let frame_rate = f64::from(model.settings.frame_rate);
        for (obstacle, impulse) in model
            .walls
            .obstacles
            .iter_mut()
            .zip(&self.obstacle_impulses)
        {
            let [x, y, torque] = (impulse * frame_rate).as_vec3().into();
            obstacle.force = [x, y];
            obstacle.torque = torque;
        }
        self.report_impacts(model);
        for index in torn {
            let link = model.links.records[index];
            let ends = link.ends.map(|slot| model.balls.directory.details(slot).id);
            self.events.push(Event::Tear {
                link: link.id,
                ends,
            });
            model.remove_link(index);
        }
        let tears = |joint: &PlacedJoint| {
            joint
                .spec
                .tear_force
                .is_some_and(|most| Vec2::from(joint.force).length() > most)
        };
        let torn = model.joints.all.iter().filter(|(_, joint)| tears(joint));
        for (joint, ends) in torn
            .map(|(&id, joint)| (id, joint.ends))
            .collect::<Vec<_>>()
        {
            self.events.push(Event::JointTear { joint, ends });
            model.remove_joint(joint);
        }
    }

    /// A blow can take several substeps. It is reported once, at its greatest speed.
    fn report_impacts(&mut self, model: &Model) {
        let impacts = &mut self.observations.impacts;
        let pair = |impact: &Impact| (impact.ball, impact.target);
        impacts.order_stably_by(|a, b| pair(a).cmp(&pair(b)).then(b.speed.total_cmp(&a.speed)));
        impacts.dedup_by_key(|impact| pair(impact));
        self.met.clear();
        if model.groups.any_watched() {
            self.met.extend(impacts.iter().map(pair));
            impacts.retain(|impact| {
                model
                    .settings
                    .impact_threshold
                    .is_some_and(|least| impact.speed >= least)
            });
        }
        for &Impact {
            ball,
            target,
            speed,
            point,
            normal,
            impulse,
        } in impacts.iter()
        {
            let goes_on = matches!(target, Target::Ball(_))
                && self.recent_impacts.binary_search(&(ball, target)).is_ok();
            if !goes_on {
                self.events.push(Event::Impact {
                    ball,
                    target,
                    body: model.body_of(Target::Ball(ball)),
                    target_body: model.body_of(target),
                    speed,
                    point: point.into(),
                    normal: normal.into(),
                    impulse,
                });
            }
        }
        self.recent_impacts.clear();
        self.recent_impacts
            .extend(impacts.drain(..).map(|impact| pair(&impact)));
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
