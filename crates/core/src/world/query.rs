use glam::{DVec2, Vec2};

use super::World;
use crate::base::check;
use crate::base::error::Result;
use crate::base::ids::{BallId, BodyId, ObstacleId};
use crate::base::order::Order;
use crate::model::balls::NONE;
use crate::model::event::Target;

use crate::base::tree::around;
use crate::model::bodies::PlacedBody;
use crate::model::walls::segment::{Segment, enter_circle, segments_meet};

/// The first thing on a ray. See [`World::cast_ray`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// What it is.
    pub target: Target,
    /// The body that it is part of.
    pub body: Option<BodyId>,
    /// Where the ray meets its surface.
    pub point: [f32; 2],
    /// The surface's unit normal there, facing the ray.
    pub normal: [f32; 2],
    /// How far that is from the ray's start.
    pub distance: f32,
}

impl World {
    /// Visits the row of at least every ball that reaches into the box, once.
    pub(crate) fn visit_rows(&self, corners: [Vec2; 2], mut visit: impl FnMut(usize)) {
        let slots = &self.model.balls.slots;
        let bounds = corners.map(|corner| corner.as_dvec2());
        self.solver
            .neighbours
            .visit_all(&self.model, bounds, false, |rows| {
                rows.filter(|&row| slots[row] != NONE).for_each(&mut visit)
            });
    }

    fn id_in_row(&self, row: usize) -> BallId {
        self.model.balls.details(row).id
    }

    fn select(&self, corners: [Vec2; 2], test: impl Fn(Vec2, f32) -> bool) -> Vec<BallId> {
        let columns = &self.model.balls.columns;
        let mut found = Vec::new();
        self.visit_rows(corners, |row| {
            found.extend(
                test(columns.position(row), columns.radius[row]).then(|| self.id_in_row(row)),
            )
        });
        found.order();
        found
    }

    /// The balls that reach into a circle, in order of id.
    pub fn balls_in_circle(&self, center: impl Into<[f32; 2]>, radius: f32) -> Result<Vec<BallId>> {
        let center = Vec2::from(check::point("center", center)?);
        let radius = check::at_least_zero("radius", radius)?;
        let reach = radius.min(1e30);
        Ok(
            self.select([center - reach, center + reach], |position, own| {
                position.distance(center) <= radius + own
            }),
        )
    }

    /// The balls that reach into the box with these opposite corners, in order of id.
    pub fn balls_in_box(
        &self,
        min: impl Into<[f32; 2]>,
        max: impl Into<[f32; 2]>,
    ) -> Result<Vec<BallId>> {
        let a = Vec2::from(check::point("min", min)?);
        let b = Vec2::from(check::point("max", max)?);
        let low = a.min(b);
        let high = a.max(b);
        Ok(self.select([low, high], |position, radius| {
            position.distance(position.clamp(low, high)) <= radius
        }))
    }

    /// The ball whose surface is nearest to a point, or that holds it deepest. `None` only if there are no balls.
    pub fn nearest_ball(&self, point: impl Into<[f32; 2]>) -> Result<Option<BallId>> {
        let point = Vec2::from(check::point("point", point)?);
        let columns = &self.model.balls.columns;
        let mut reach = columns.radius.first().map_or(f32::MAX, |radius| {
            2.0 * radius.max(crate::base::limits::RADIUS[0])
        });
        loop {
            let mut best: Option<(f32, BallId)> = None;
            self.visit_rows([point - reach, point + reach], |row| {
                let candidate = (
                    columns.position(row).distance(point) - columns.radius[row],
                    self.id_in_row(row),
                );
                best = best.filter(|best| *best < candidate).or(Some(candidate));
            });
            if reach > 1e30 || best.is_some_and(|(gap, _)| gap <= reach) {
                return Ok(best.map(|(_, id)| id));
            }
            reach = best
                .map_or(8.0 * reach, |(gap, _)| gap.max(1.01 * reach))
                .min(1e31);
        }
    }

    /// The first ball, body, obstacle or container wall on the way from one point to another.
    /// A ball, a body or a round obstacle that holds the start does not count, so a ball can look out from its centre.
    pub fn cast_ray(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
    ) -> Result<Option<RayHit>> {
        self.cast(from.into(), to.into(), false, |_| true)
    }

    /// The same, but it also hits solid links, and passes through whatever `hits` turns down.
    pub fn cast_ray_where(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        hits: impl FnMut(Target) -> bool,
    ) -> Result<Option<RayHit>> {
        self.cast(from.into(), to.into(), true, hits)
    }

    fn cast(
        &self,
        from: [f32; 2],
        to: [f32; 2],
        with_links: bool,
        mut hits: impl FnMut(Target) -> bool,
    ) -> Result<Option<RayHit>> {
        let (from, to) = (
            Vec2::from(check::point("from", from)?),
            Vec2::from(check::point("to", to)?),
        );
        let start = from.as_dvec2();
        let travel = to.as_dvec2() - from.as_dvec2();
        let mut first: Option<(f64, Target, DVec2)> = None;
        let mut offer = |hit: Option<(f64, DVec2)>, target: Target| {
            if let Some((time, normal)) = hit.filter(|hit| {
                first.is_none_or(|first| (hit.0, target) < (first.0, first.1)) && hits(target)
            }) {
                first = Some((time, target, normal));
            }
        };
        let way = Segment::line([start, start + travel]);
        let is_near = |body: &&PlacedBody| way.distance(body.position) <= body.figure.reach.into();
        for body in self
            .model
            .bodies
            .iter()
            .filter(is_near)
            .filter(|body| !body.covers(start))
        {
            for (index, face) in body.figure.faces.iter().enumerate() {
                let side = Segment::line([face.start, face.end()].map(|end| body.place(end)));
                let normal = body.turn.rotate(face.normal).as_dvec2();
                let time = normal.dot(side.ends[0] - start) / normal.dot(travel);
                let is_hit = normal.dot(travel) < 0.0 && segments_meet(side.ends, way.ends);
                offer(
                    is_hit.then_some((time.max(0.0), normal)),
                    Target::Link(body.side(index)),
                );
            }
        }
        self.visit_rows([from.min(to), from.max(to)], |row| {
            let body = self.model.bodies.mark(self.model.balls.slots[row]);
            if body.is_some_and(|(body, _)| body.covers(start)) {
                return;
            }
            let center = self.model.balls.columns.exact_position(row);
            let radius = f64::from(self.model.balls.columns.radius[row]);
            if let Some(time) = enter_circle(center, radius, start, travel)
                .filter(|_| center.distance(start) >= radius)
            {
                offer(
                    Some((time, (start + travel * time - center) / radius)),
                    Target::Ball(self.id_in_row(row)),
                );
            }
        });
        self.model
            .walls
            .visit(around([start, start + travel], 0.0), |_, segment| {
                let hit = segment
                    .sweep(start, travel, 0.0)
                    .filter(|_| segment.nearest(start).distance(start) >= segment.radius)
                    .filter(|hit| {
                        self.model.walls.obstacles[segment.obstacle as usize]
                            .may_push(segment, hit.1)
                    });
                offer(
                    hit,
                    Target::Obstacle(ObstacleId(
                        self.model.walls.obstacles[segment.obstacle as usize].id,
                    )),
                );
            });
        for link in self
            .model
            .links
            .iter()
            .take_while(|_| with_links)
            .filter(|link| link.spec.solid)
        {
            let capsule = self.capsule(link);
            offer(
                capsule
                    .sweep(start, travel, 0.0)
                    .filter(|_| capsule.distance(start) >= 0.0),
                Target::Link(link.id),
            );
        }
        offer(
            self.model.walls.leave_container(start, travel, 0.0),
            Target::Container,
        );
        Ok(first.map(|(time, target, normal)| RayHit {
            target,
            body: self.model.body_of(target),
            point: (start + travel * time).as_vec2().into(),
            normal: normal.as_vec2().into(),
            distance: (travel.length() * time) as f32,
        }))
    }
}
