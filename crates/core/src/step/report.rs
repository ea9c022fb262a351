//! What a frame has to tell: its events, the forces on obstacles, and why it failed.

use glam::{DVec2, DVec3};

use super::contacts::ContactTable;
use crate::base::error::{Error, ErrorKind, error};
use crate::base::ids::{BallId, ObstacleId};
use crate::model::Model;
use crate::model::event::{Event, Impact, Target};
use crate::model::walls::Walls;
use crate::neighbours::list::Entry;
use crate::physics::wall::WallContact;

/// What one task has come across in a substep.
#[derive(Clone, Debug, Default)]
pub(super) struct Observations {
    /// The rows of the pairs that are left to strike.
    pub strikes: Vec<[usize; 2]>,
    /// Those of the other pairs that met hard enough to report, with their closing speeds.
    pub blows: Vec<([usize; 2], f32)>,
    pub impacts: Vec<Impact>,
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

    /// Of two balls, at the first one's position then. `normal` points at the first, and `push` is what was added to their
    /// relative velocity.
    pub fn note_impact(
        &mut self,
        model: &Model,
        rows: [usize; 2],
        [position, normal]: [DVec2; 2],
        [speed, push]: [f32; 2],
    ) {
        let columns = &model.balls.columns;
        let [a, b] = rows.map(|row| model.balls.details(row).id);
        self.impacts.push(Impact {
            ball: a.min(b),
            target: Target::Ball(a.max(b)),
            speed,
            point: (position - normal * f64::from(columns.radius[rows[0]])).as_vec2(),
            normal: if a < b { normal } else { -normal }.as_vec2(),
            impulse: push / (columns.inverse_mass[rows[0]] + columns.inverse_mass[rows[1]]),
        });
    }

    /// Once the batches have moved the balls.
    pub fn note_blows(&mut self, model: &Model) {
        let columns = &model.balls.columns;
        while let Some((rows @ [a, b], speed)) = self.blows.pop() {
            let normal = columns.between(b, a).as_dvec2().normalize_or(DVec2::Y);
            self.note_impact(model, rows, [columns.exact_position(a), normal], [speed; 2]);
        }
    }

    /// Takes what the contact rule has flagged.
    pub fn take_from(&mut self, table: &mut ContactTable, rows_of: impl Fn(Entry) -> [usize; 2]) {
        self.strikes.extend(table.strikes.drain(..).map(&rows_of));
        self.blows.extend(
            table
                .impacts
                .drain(..)
                .map(|(entry, speed)| (rows_of(entry), speed)),
        );
    }

    /// Notes what one ball did to the walls that turned it.
    #[inline(always)]
    pub fn note_walls(
        &mut self,
        walls: &Walls,
        contacts: &[WallContact],
        inverse_mass: f32,
        threshold: Option<f32>,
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
            let speed = contact.closing_speed as f32;
            if threshold.is_some_and(|threshold| speed >= threshold && speed > 0.0) {
                let obstacle = contact
                    .obstacle
                    .map(|index| ObstacleId(walls.obstacles[index as usize].id));
                self.impacts.push(Impact {
                    ball: id(),
                    target: obstacle.map_or(Target::Container, Target::Obstacle),
                    speed,
                    point: contact.point.as_vec2(),
                    normal: contact.normal.as_vec2(),
                    impulse: contact.velocity_change.dot(contact.normal) as f32 / inverse_mass,
                });
            }
        }
    }

    /// Takes over what a task has found. The impulses stay there too, in case it is skipped in the next substep.
    pub fn collect(&mut self, task: &mut Self) {
        self.strikes.append(&mut task.strikes);
        self.blows.append(&mut task.blows);
        self.impacts.append(&mut task.impacts);
        self.obstacle_impulses
            .extend_from_slice(&task.obstacle_impulses);
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    pub events: Vec<Event>,
    /// The impacts of the last frame, in order.
    pub recent_impacts: Vec<(BallId, Target)>,
    pub(super) observations: Observations,
    /// For each obstacle, in this frame so far, with the moment about its pivot.
    obstacle_impulses: Vec<DVec3>,
}

impl Report {
    pub(super) fn begin(&mut self, model: &Model) {
        self.events.clear();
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
        self.report_impacts();
        for index in torn {
            let link = model.links.records[index];
            let ends = link.ends.map(|slot| model.balls.directory.details(slot).id);
            self.events.push(Event::Tear {
                link: link.id,
                ends,
            });
            model.remove_link(index);
        }
    }

    /// A blow can take several substeps. It is reported once, at its greatest speed.
    fn report_impacts(&mut self) {
        let impacts = &mut self.observations.impacts;
        let pair = |impact: &Impact| (impact.ball, impact.target);
        impacts.sort_by(|a, b| pair(a).cmp(&pair(b)).then(b.speed.total_cmp(&a.speed)));
        impacts.dedup_by_key(|impact| pair(impact));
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
