//! A sensor sees a body by its whole outline, and reports it as its chief mark.

use glam::DVec2;

use super::{Crossing, SensorOutline};
use crate::base::ids::ObstacleId;
use crate::base::tree::{Tree, around};
use crate::model::Model;
use crate::model::bodies::PlacedBody;
use crate::model::walls::Shape;
use crate::model::walls::segment::{Segment, segments_meet};

impl SensorOutline {
    fn overlaps(&self, shape: &Shape, body: &PlacedBody) -> bool {
        let distance = self.signed_distance(shape, body.position);
        if distance.abs() > body.figure.reach.into() {
            return distance < 0.0;
        }
        let meets = |segment: &Segment| {
            let ends = segment.ends.map(|end| body.local(end));
            let mut sides = body
                .figure
                .faces
                .iter()
                .map(|face| [face.start, face.end()].map(|end| end.as_dvec2()));
            f64::from(body.figure.nearest(ends[0]).distance) < segment.radius
                || sides.any(|side| segments_meet(side, ends.map(|end| end.as_dvec2())))
        };
        self.signed_distance(shape, body.place(body.figure.corners[0])) < 0.0
            || self.segments.iter().any(meets)
    }

    /// Whether a body that does not overlap it may have passed over it since it was `travel` further back.
    fn was_passed(&self, body: &PlacedBody, travel: DVec2) -> bool {
        let corners = body.figure.corners.iter().map(|&corner| body.place(corner));
        let paths = corners.map(|corner| [corner - travel, corner]);
        let is_crossed = |segment: &Segment| {
            let path =
                [segment.ends[0], segment.ends[0] + travel].map(|end| body.local(end).as_dvec2());
            let mut sides = body
                .figure
                .faces
                .iter()
                .map(|face| [face.start, face.end()].map(|end| end.as_dvec2()));
            sides.any(|side| segments_meet(side, path))
        };
        paths.into_iter().any(|path| self.is_met(path, 0.0)) || self.segments.iter().any(is_crossed)
    }
}

/// Adds what a body has done in a substep of `dt`.
pub(super) fn listen(
    model: &Model,
    outlines: &Tree<SensorOutline>,
    body: &PlacedBody,
    dt: f32,
    found: &mut Vec<Crossing>,
) {
    let Some(chief) = body.chief_mark() else {
        return;
    };
    let ball = model.balls.directory.details(chief.slot).id;
    let all = (ball, ObstacleId(0))..=(ball, ObstacleId(u64::MAX));
    // It has left each that it was in, unless that is found to hold it still.
    let first = found.len();
    found.extend(
        model
            .walls
            .in_sensors
            .range(all)
            .map(|&(_, sensor)| Crossing::Out(sensor, ball)),
    );
    let start = body.position - (body.velocity * dt).as_dvec2();
    outlines.visit(
        around([start, body.position], body.figure.reach.into()),
        |_, outline| {
            let obstacle = &model.walls.obstacles[outline.index];
            if !model.groups.touch(body.group, obstacle.group) {
                return;
            }
            let sensor = ObstacleId(obstacle.id);
            let overlaps = outline.overlaps(&obstacle.shape, body);
            let travel =
                body.position - start - obstacle.velocity_at(body.position) * f64::from(dt);
            let is_fast = travel.length() > 0.5 * f64::from(body.figure.thickness);
            match found[first..]
                .iter()
                .position(|&it| it == Crossing::Out(sensor, ball))
            {
                Some(index) if overlaps => drop(found.swap_remove(first + index)),
                None if overlaps || (is_fast && outline.was_passed(body, travel)) => {
                    found.push(Crossing::In(sensor, ball, !overlaps));
                }
                _ => {}
            }
        },
    );
}
