//! Paths and shapes under the pointer.

use glam::Vec2;
use jostle_core::internal::distance_to_segment;
use jostle_core::{Container, World};

/// The path without the points that are within `tolerance` of what is left (Douglas and Peucker's method).
pub(crate) fn simplified(path: &[Vec2], tolerance: f32) -> Vec<Vec2> {
    let mut kept = vec![0];
    let mut pending = vec![path.len() - 1];
    while let (Some(&from), Some(&to)) = (kept.last(), pending.last()) {
        let stray = |index: usize| distance_to_segment(path[index], [path[from], path[to]]);
        let furthest = (from + 1..to).max_by(|&a, &b| stray(a).total_cmp(&stray(b)));
        match furthest.filter(|&index| stray(index) > tolerance) {
            Some(index) => pending.push(index),
            None => kept.extend(pending.pop()),
        }
    }
    let mut points: Vec<Vec2> = kept.into_iter().map(|index| path[index]).collect();
    points.dedup();
    points
}

/// The corners of the box around some points, if there are any.
pub(crate) fn bounds_of(points: impl IntoIterator<Item = Vec2>) -> Option<[Vec2; 2]> {
    let boxes = points.into_iter().map(|point| [point; 2]);
    boxes.reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}

/// The sides of the shape with these corners.
pub(crate) fn sides_of(corners: &[[f32; 2]]) -> impl Iterator<Item = [Vec2; 2]> {
    let ends = corners.iter().zip(corners.iter().cycle().skip(1));
    ends.map(|(&from, &to)| [from.into(), to.into()])
}

/// What is left of a path once a disc has been taken out of it.
pub(crate) fn outside_disc(path: &[Vec2], center: Vec2, radius: f32) -> Vec<Vec<Vec2>> {
    let mut pieces = Vec::new();
    let mut piece = vec![path[0]];
    for &[from, to] in path.array_windows() {
        let length = from.distance(to);
        let heading = (to - from).normalize_or_zero();
        let nearest = (center - from).dot(heading);
        let half_chord = (radius.powi(2) - heading.perp_dot(center - from).powi(2)).sqrt();
        if nearest - half_chord < length && nearest + half_chord > 0.0 {
            let at = |along: f32| match along {
                ..=0.0 => from,
                along if along >= length => to,
                along => from + heading * along,
            };
            piece.push(at(nearest - half_chord));
            pieces.push(piece);
            piece = vec![at(nearest + half_chord)];
        }
        piece.push(to);
    }
    pieces.push(piece);
    pieces.iter_mut().for_each(Vec::dedup);
    pieces.retain(|piece| piece.len() > 1);
    pieces
}

/// The nearest point that is at least `margin` inside the container.
pub(crate) fn contained(world: &World, point: Vec2, margin: f32) -> Vec2 {
    match world.container() {
        Some(Container::Box { min, max }) => point
            .max(Vec2::from(min) + margin)
            .min(Vec2::from(max) - margin),
        Some(Container::Circle { center, radius }) => {
            let center = Vec2::from(center);
            center + (point - center).clamp_length_max((radius - margin).max(0.0))
        }
        _ => point,
    }
}

/// How far a point is from a container or a drain. Inside, it is not above zero.
pub(crate) fn distance_to_region(point: Vec2, region: Container) -> f32 {
    match region {
        Container::Box { min, max } => point.distance(point.clamp(min.into(), max.into())),
        Container::Circle { center, radius } => point.distance(center.into()) - radius,
        _ => f32::MAX,
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn a_simplified_path_keeps_its_ends_and_its_corners() {
        let path = [[0.0, 0.0], [1.0, 0.1], [2.0, 0.0], [2.1, 1.0], [2.0, 2.0]].map(Vec2::from);
        assert_eq!(simplified(&path, 0.2), [path[0], path[2], path[4]]);
        assert_eq!(simplified(&path[..1], 0.2), [path[0]]);
    }

    #[test]
    fn a_disc_cuts_its_chord_out_of_a_path() {
        let path = [vec2(-10.0, 3.0), vec2(1.0, 3.0), vec2(10.0, 3.0)];
        let pieces = [[path[0], vec2(-4.0, 3.0)], [vec2(4.0, 3.0), path[2]]];
        assert_eq!(outside_disc(&path, Vec2::ZERO, 5.0), pieces);
        assert_eq!(outside_disc(&path, Vec2::ZERO, 2.0), [path]);
        assert!(outside_disc(&path, Vec2::ZERO, 20.0).is_empty());
    }
}
