//! Where the balls and solid links meet the bodies in a substep. The balls have moved already, as if there were no bodies.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use glam::Vec2;

use super::nearby::BallFinder;
use super::pieces::Pieces;
use super::touch::{Party, PartyKind};
use super::visitors::{Facing, Visitors};
use crate::base::parallel::Workers;
use crate::base::tree::around;
use crate::base::wide::width;
use crate::model::links::PlacedLink;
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

impl BallFinder<'_> {
    /// Those in these rows.
    #[inline(always)]
    fn meet_balls<S: Simd>(&self, simd: S, index: usize, rows: &[usize], found: &mut Vec<Meeting>) {
        let (body, columns) = (
            &self.model.bodies.list[index],
            self.model.balls.columns.cut(),
        );
        for rows in rows.chunks(width::<S>()) {
            let visitors = Visitors::new(simd, body, &columns, rows, self.dt);
            visitors.meet(
                body,
                rows.len(),
                #[inline(always)]
                |lane,
                 Facing {
                     face,
                     arm,
                     normal,
                     gap,
                 }| {
                    found.push(Meeting {
                        body: index,
                        row: rows[lane],
                        link: None,
                        party: Party::new(PartyKind::Body, body.id.0, face),
                        arm,
                        normal,
                        gap,
                    });
                },
            );
        }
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
                    dispatch!(workers.instructions.0, simd => {
                        finder.find(simd, body, runs, rows);
                        finder.meet_balls(simd, body, rows, found);
                    });
                    rows.clear();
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
