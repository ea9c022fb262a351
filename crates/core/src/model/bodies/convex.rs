//! Cuts a simple polygon into convex pieces: into triangles by clipping ears, which are then merged while they stay convex.

use crate::base::order::Order;
use glam::{DVec2, Vec2};

/// A corner is straight if the sine of its turn is below this, which is what rounding can make of one.
const STRAIGHT: f64 = 1e-5;

/// The sine of the turn to the left at the middle one of three points.
fn turn_at([before, corner, after]: [DVec2; 3]) -> f64 {
    let [arriving, leaving] = [corner - before, after - corner].map(DVec2::normalize_or_zero);
    arriving.perp_dot(leaving)
}

/// A corner of a ring, between its two neighbours.
fn around(ring: &[DVec2], corner: usize) -> [DVec2; 3] {
    [ring.len() - 1, 0, 1].map(|step| ring[(corner + step) % ring.len()])
}

fn is_convex(ring: &[DVec2]) -> bool {
    (0..ring.len()).all(|corner| turn_at(around(ring, corner)) > -STRAIGHT)
}

/// Two sides in one line would each give a contact only its own half.
fn without_straight_corners(mut ring: Vec<DVec2>) -> Vec<DVec2> {
    let is_straight = |ring: &[DVec2], corner: usize| {
        let points @ [before, corner, after] = around(ring, corner);
        turn_at(points).abs() <= STRAIGHT && (corner - before).dot(after - corner) >= 0.0
    };
    while let Some(corner) = (0..ring.len()).find(|&corner| is_straight(&ring, corner))
        && ring.len() > 3
    {
        ring.remove(corner);
    }
    ring
}

/// The least convex ring around an anticlockwise one, by Andrew's monotone chain.
pub(super) fn convex_hull(ring: &[Vec2]) -> Vec<Vec2> {
    let mut points = ring.to_vec();
    points.order_stably_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull: Vec<Vec2> = Vec::new();
    for _lower_then_upper in 0..2 {
        let first = hull.len();
        for &point in &points {
            while let [.., before, corner] = hull[first..]
                && turn_at([before, corner, point].map(|it| it.as_dvec2())) <= STRAIGHT
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

/// Whether a corner can be cut off along a line that stays inside.
fn is_ear(ring: &[DVec2], corner: usize) -> bool {
    let ear @ [a, b, c] = around(ring, corner);
    let holds = |point: DVec2| {
        let sides = [[a, b], [b, c], [c, a]];
        sides
            .iter()
            .all(|&[from, to]| (to - from).perp_dot(point - from) >= 0.0)
    };
    turn_at(ear) > 0.0
        && !ring
            .iter()
            .any(|point| !ear.contains(point) && holds(*point))
}

fn triangles(mut ring: Vec<DVec2>) -> Vec<Vec<DVec2>> {
    let mut triangles = Vec::new();
    while ring.len() >= 3 {
        let cut_length = |&corner: &usize| {
            let [before, _, after] = around(&ring, corner);
            before.distance_squared(after)
        };
        let ears = (0..ring.len()).filter(|&corner| is_ear(&ring, corner));
        // Only what has no area is left without an ear.
        let Some(ear) = ears.min_by(|a, b| cut_length(a).total_cmp(&cut_length(b))) else {
            break;
        };
        triangles.push(around(&ring, ear).into());
        ring.remove(ear);
    }
    triangles
}

/// Two pieces as one, if they share a side and that would be convex.
fn merged(first: &[DVec2], second: &[DVec2]) -> Option<Vec<DVec2>> {
    let (own, other) = (0..first.len()).find_map(|own| {
        let [_, start, end] = around(first, own);
        let shared = (0..second.len()).find(|&other| around(second, other)[1..] == [end, start]);
        shared.map(|other| (own, other))
    })?;
    let front = first.iter().cycle().skip(own + 1).take(first.len() - 1);
    let back = second.iter().cycle().skip(other + 1).take(second.len() - 1);
    Some(front.chain(back).copied().collect::<Vec<_>>()).filter(|ring| is_convex(ring))
}

/// The corners go anticlockwise, and so do those of each piece.
pub(super) fn convex_pieces(corners: &[Vec2]) -> Vec<Vec<Vec2>> {
    let ring = without_straight_corners(corners.iter().copied().map(Vec2::as_dvec2).collect());
    let mut pieces = if is_convex(&ring) {
        vec![ring]
    } else {
        triangles(ring)
    };
    let find_merger = |pieces: &[Vec<DVec2>]| {
        let mut pairs = (0..pieces.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        pairs.find_map(|(a, b)| Some((a, b, merged(&pieces[a], &pieces[b])?)))
    };
    while let Some((a, b, both)) = find_merger(&pieces) {
        pieces[a] = both;
        pieces.remove(b);
    }
    let narrowed = |piece: Vec<DVec2>| piece.into_iter().map(DVec2::as_vec2).collect();
    pieces
        .into_iter()
        .map(without_straight_corners)
        .map(narrowed)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn area(ring: &[Vec2]) -> f32 {
        let sides = ring.iter().zip(ring.iter().cycle().skip(1));
        sides.map(|(a, b)| 0.5 * a.perp_dot(*b)).sum()
    }

    #[test]
    fn the_pieces_of_a_star_are_convex_and_have_its_area() {
        for seed in 0..200_usize {
            let count = 3 + seed % 62;
            let corner = |index: usize| {
                let distance = 1.0 + ((index + 1) * (seed + 7) * 7919 % 101) as f32 / 20.0;
                Vec2::from_angle(std::f32::consts::TAU * index as f32 / count as f32) * distance
            };
            let star: Vec<Vec2> = (0..count).map(corner).collect();
            let pieces = convex_pieces(&star);
            let total: f32 = pieces.iter().map(|piece| area(piece)).sum();
            assert!((total / area(&star) - 1.0).abs() < 1e-4, "seed {seed}");
            for piece in pieces {
                assert!(is_convex(
                    &piece
                        .iter()
                        .copied()
                        .map(Vec2::as_dvec2)
                        .collect::<Vec<_>>()
                ));
            }
        }
    }

    #[test]
    fn an_l_has_two_pieces_and_a_box_with_a_spare_corner_one() {
        let ring = |points: &[[f32; 2]]| points.iter().copied().map(Vec2::from).collect::<Vec<_>>();
        let l = ring(&[[0., 0.], [6., 0.], [6., 1.], [1., 1.], [1., 6.], [0., 6.]]);
        assert_eq!(convex_pieces(&l).len(), 2);
        let spare = ring(&[[0., 0.], [1., 0.], [2., 0.], [2., 1.], [0., 1.]]);
        assert_eq!(convex_pieces(&spare).concat().len(), 4);
    }
}
