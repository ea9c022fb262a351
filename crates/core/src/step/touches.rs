//! Touches that begin and end, between the groups that a program has asked about.

use super::Solver;
use super::bodies::touch::PartyKind;
use crate::base::ids::{self, BallId};
use crate::base::order::Order;
use crate::base::parallel::Workers;
use crate::model::Model;
use crate::model::event::{Event, Target};
use crate::physics::contact::FRINGE;

/// Two balls begin to touch within the [`FRINGE`], and go on until they are this far apart, in radii of the smaller. It is ten
/// times that, so that a rattle is one touch.
const PARTED: f32 = 10.0 * FRINGE;

/// Two things, each named in only one way.
type Touch = (BallId, Target);

/// The name of all of something, and its group. A body has that of its first ball, and the container is in the default group.
fn whole(model: &Model, target: Target) -> Option<(Target, u8)> {
    let directory = &model.balls.directory;
    if let Some(body) = model.body_of(target) {
        let body = &model.bodies.list[model.bodies.index(body).ok()?];
        return Some((
            Target::Ball(directory.details(body.marks[0].slot).id),
            body.group,
        ));
    }
    let group = match target {
        Target::Ball(id) => directory.group(directory.slot(id).ok()?),
        Target::Link(id) => {
            directory.group(model.links.records[model.links.index(id).ok()?].ends[0])
        }
        Target::Obstacle(id) => {
            model.walls.obstacles[ids::find(&model.walls.obstacles, id.0, |it| it.id)?].group
        }
        Target::Container => 0,
    };
    Some((target, group))
}

/// `None` unless both exist, and their groups are watched.
fn watched(model: &Model, ball: BallId, target: Target) -> Option<Touch> {
    let [(own, a), (other, b)] = [whole(model, Target::Ball(ball))?, whole(model, target)?];
    match own.min(other) {
        Target::Ball(ball) if model.groups.watches(a, b) => Some((ball, own.max(other))),
        _ => None,
    }
}

/// Those that touch as the frame ends.
fn find(model: &Model, solver: &Solver, workers: Workers) -> Vec<Touch> {
    let (balls, columns) = (&model.balls, &model.balls.columns);
    let was_touching = |touch: &Touch| model.touches.binary_search(touch).is_ok();
    let mut found = Vec::new();
    for rows @ [a, b] in solver.neighbours.pairs(model, workers) {
        if !model.groups.watches(model.group(a), model.group(b))
            || !columns.collides(a)
            || !columns.collides(b)
            || model.are_drops(rows)
        {
            continue;
        }
        let gap = columns.between(a, b).length() - columns.radius[a] - columns.radius[b];
        let [near, far] =
            [FRINGE, PARTED].map(|share| gap < share * columns.radius[a].min(columns.radius[b]));
        let touch = far.then(|| {
            watched(
                model,
                balls.details(a).id,
                Target::Ball(balls.details(b).id),
            )
        });
        found.extend(touch.flatten().filter(|touch| near || was_touching(touch)));
    }
    let supports = solver.report.supports.all().iter();
    found.extend(supports.filter_map(|support| watched(model, support.ball, support.target)));
    for touch in &solver.bodies.memory.bodies {
        let body = model
            .bodies
            .index(touch.body)
            .ok()
            .map(|index| &model.bodies.list[index]);
        let pair = body
            .filter(|_| touch.other.kind != PartyKind::Link)
            .and_then(|body| {
                watched(
                    model,
                    balls.directory.details(body.marks[0].slot).id,
                    touch.other.target(model, body.position)?,
                )
            });
        found.extend(pair.filter(|pair| touch.pushes != [0.0; 2] || was_touching(pair)));
    }
    found.order();
    found.dedup();
    found
}

/// At the end of a frame. What has met and bounced apart within it both begins and ends.
pub(super) fn report(model: &mut Model, solver: &mut Solver, workers: Workers) {
    if !model.groups.any_watched() {
        return model.touches.clear();
    }
    let now = find(model, solver, workers);
    let earlier = model.touches.iter().chain(&solver.report.met);
    let mut all: Vec<Touch> = earlier
        .filter_map(|&(ball, target)| watched(model, ball, target))
        .collect();
    all.extend(&now);
    all.order();
    all.dedup();
    for touch @ (ball, target) in all {
        let [body, target_body] = [Target::Ball(ball), target].map(|part| model.body_of(part));
        if model.touches.binary_search(&touch).is_err() {
            solver.report.events.push(Event::TouchBegin {
                ball,
                target,
                body,
                target_body,
            });
        }
        if now.binary_search(&touch).is_err() {
            solver.report.events.push(Event::TouchEnd {
                ball,
                target,
                body,
                target_body,
            });
        }
    }
    model.touches = now;
}
