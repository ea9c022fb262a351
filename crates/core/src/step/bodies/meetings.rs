//! Where the balls and solid links meet the bodies in a substep. The balls have moved already, as if there were no bodies.

use std::ops::Range;

use fearless_simd::dispatch;
use glam::Vec2;

use super::nearby::{BallFinder, MARGIN};
use super::pieces::Pieces;
use super::touch::{Party, PartyKind};
use crate::base::parallel::Workers;
use crate::base::tree::around;
use crate::model::bodies::figure::Figure;
use crate::model::links::PlacedLink;
use crate::model::walls::segment::Segment;
use crate::physics::solid_link::{Approach, Disc};

const BODIES_PER_TASK: usize = 16;

/// As it was when the substep began.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting {
    pub body: usize,
    /// The ball's. For a solid link, that of its first end.
    pub row: usize,
    /// The row of the link's other end, and how far towards that they meet.
    pub link: Option<(usize, f32)>,
    /// The body's face; or the link and the body's corner.
    pub party: Party,
    /// From the body's centre.
    pub arm: Vec2,
    /// It points away from the body.
    pub normal: Vec2,
    pub gap: f32,
}

/// A ball as a body sees it.
struct Visitor {
    start: Vec2,
    travel: Vec2,
    radius: f32,
}

impl Visitor {
    /// Visits the face, the normal and the gap of each contact.
    #[inline]
    fn meet(&self, figure: &Figure, mut visit: impl FnMut(usize, Vec2, f32)) {
        let margin = MARGIN * self.radius;
        // So fast a ball may meet the outline far from where that is nearest now, or miss it.
        let is_fast = self.travel.length_squared() > 0.25 * self.radius * self.radius;
        figure.visit_facing(self.start, |face, normal, distance| {
            let closing = if is_fast {
                0.0
            } else {
                -self.travel.dot(normal)
            };
            if distance - self.radius < margin + closing.max(0.0) {
                visit(face, normal, distance - self.radius);
            }
        });
        if is_fast
            && let Some((face, normal, gap)) = self.first_hit(figure).filter(|hit| hit.2 >= margin)
        {
            visit(face, normal, gap);
        }
    }

    #[cold]
    fn first_hit(&self, figure: &Figure) -> Option<(usize, Vec2, f32)> {
        let faces = figure
            .faces
            .iter()
            .enumerate()
            .take_while(|_| !figure.encloses(self.start));
        let hits = faces.filter_map(|(index, face)| {
            let side = Segment::line([face.start, face.end()].map(|end| end.as_dvec2()));
            let (time, normal) = side.sweep(
                self.start.as_dvec2(),
                self.travel.as_dvec2(),
                self.radius.into(),
            )?;
            Some((time as f32, index, normal.as_vec2()))
        });
        let (time, face, normal) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((face, normal, -self.travel.dot(normal) * time))
    }
}

impl BallFinder<'_> {
    #[inline]
    fn meet_ball(&self, index: usize, row: usize, found: &mut Vec<Meeting>) {
        let (body, columns) = (&self.model.bodies.list[index], &self.model.balls.columns);
        let velocity = columns.velocity(row);
        let arm = (columns.exact_position(row) - body.position).as_vec2() - velocity * self.dt;
        let visitor = Visitor {
            start: body.unturned(arm),
            travel: body.unturned(velocity - body.velocity_at(arm)) * self.dt,
            radius: columns.radius[row] * columns.core(row),
        };
        visitor.meet(&body.figure, |face, normal, gap| {
            let normal = body.turn.rotate(normal);
            found.push(Meeting {
                body: index,
                row,
                link: None,
                party: Party::new(PartyKind::Body, body.id.0, face as u64),
                arm: arm - normal * (gap + visitor.radius),
                normal,
                gap,
            });
        });
    }

    /// The corners that lie along a link. The balls at its ends meet the faces themselves.
    fn meet_link(&self, link: &PlacedLink, pieces: &Pieces, found: &mut Vec<Meeting>) {
        let (bodies, balls) = (&self.model.bodies, &self.model.balls);
        let rows = link.ends.map(|slot| balls.directory.row(slot));
        let columns = &balls.columns;
        let ends = rows.map(|row| columns.exact_position(row));
        let starts =
            [0, 1].map(|end| ends[end] - (columns.velocity(rows[end]) * self.dt).as_dvec2());
        let discs = [0, 1].map(|end| Disc {
            position: (starts[end] - starts[0]).as_vec2(),
            velocity: columns.velocity(rows[end]),
            radius: columns.radius[rows[end]],
        });
        let speed = discs[0]
            .velocity
            .abs()
            .max(discs[1].velocity.abs())
            .max_element();
        let margin = 2.0 * discs[0].radius.min(discs[1].radius) + speed * self.dt;
        pieces
            .tree
            .visit(around(ends, margin.into()), |_, &(_, piece)| {
                let (index, part) = (pieces.list[piece].body as usize, pieces.list[piece].index);
                let body = &bodies.list[index];
                if !body.collides || !rows.iter().all(|&row| self.stops(index, body, row)) {
                    return;
                }
                for (face, corner) in body.figure.pieces[part as usize].iter().zip(0..) {
                    let arm = body.turn.rotate(face.start);
                    let disc = Disc {
                        position: (body.position - starts[0]).as_vec2() + arm,
                        velocity: body.velocity_at(arm),
                        radius: 0.0,
                    };
                    let approach = Approach::new(discs, disc, self.dt);
                    found.extend(approach.filter(|it| it.along > 0.0 && it.along < 1.0).map(
                        |approach| Meeting {
                            body: index,
                            row: rows[0],
                            link: Some((rows[1], approach.along)),
                            party: Party::new(
                                PartyKind::Link,
                                link.id.0,
                                body.id.0 << 16 | u64::from(part) << 8 | corner,
                            ),
                            arm,
                            normal: -approach.normal,
                            gap: approach.gap,
                        },
                    ));
                }
            });
    }
}

#[derive(Clone, Debug, Default)]
struct MeetingTask {
    runs: Vec<Range<usize>>,
    rows: Vec<usize>,
    found: Vec<Meeting>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Meetings {
    tasks: Vec<MeetingTask>,
    with_links: Vec<Meeting>,
}

impl Meetings {
    /// `solid_links` has their indices.
    pub fn refill(
        &mut self,
        finder: BallFinder<'_>,
        solid_links: &[usize],
        pieces: &Pieces,
        workers: Workers,
    ) {
        let count = finder.model.bodies.list.len();
        self.tasks
            .resize_with(count.div_ceil(BODIES_PER_TASK), MeetingTask::default);
        workers.each(
            &mut self.tasks[..],
            |task, MeetingTask { runs, rows, found }| {
                found.clear();
                for body in (task * BODIES_PER_TASK..count).take(BODIES_PER_TASK) {
                    dispatch!(workers.instructions.0, simd => finder.find(simd, body, runs, rows));
                    rows.drain(..)
                        .for_each(|row| finder.meet_ball(body, row, found));
                }
            },
        );
        self.with_links.clear();
        for &link in solid_links {
            finder.meet_link(
                &finder.model.links.records[link],
                pieces,
                &mut self.with_links,
            );
        }
    }

    pub fn clear(&mut self) {
        self.tasks.iter_mut().for_each(|task| task.found.clear());
        self.with_links.clear();
    }

    pub fn iter(&self) -> impl Iterator<Item = &Meeting> {
        self.tasks
            .iter()
            .flat_map(|task| &task.found)
            .chain(&self.with_links)
    }
}
