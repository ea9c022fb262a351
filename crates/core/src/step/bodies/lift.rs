//! The [lift](crate::physics::buoyancy) of a body. A hollow one displaces its hull, less the liquid that is in its hold.

use fearless_simd::prelude::*;
use glam::Vec2;

use crate::base::tree::around;
use crate::base::wide::splat;
use crate::model::bodies::PlacedBody;
use crate::model::bodies::figure::Face;
use crate::model::walls::Walls;
use crate::model::walls::segment::segments_meet;
use crate::notes::Noted;
use crate::physics::buoyancy::Immersed;
use crate::physics::liquid::SPACING;
use crate::step::substep::LiquidSettings;

/// A drop is on a flank if at least this much of its normal points sideways.
const FLANK: f32 = 0.2;
/// How far inside their reach the drops are along a side that is wholly wet, as a share of that.
const FULL_NEARNESS: f32 = 0.65;
/// A drop under pressure has half of itself above its centre, and another on top: this many spacings of liquid.
const OVERHEAD: f32 = 1.5;

/// A drop that feels a body.
#[derive(Clone, Copy, Debug)]
pub(super) struct WetTouch {
    pub body: usize,
    pub row: usize,
    /// From the body's centre, and away from its outline.
    pub arm: Vec2,
    pub normal: Vec2,
    pub nearness: f32,
    /// As in [`Soaked`](crate::step::liquid::Soaked).
    pub push: Vec2,
}

/// The area of the part of a ring that is below a level.
fn area_below(faces: &[Face], up: Vec2, level: f32) -> f32 {
    let of_face = |face: &Face| {
        let [first, last] = [face.start, face.end()].map(|end| level - end.dot(up));
        let [shallow, deep] = [first.min(last), first.max(last)];
        let mean_depth = if shallow >= 0.0 {
            0.5 * (first + last)
        } else if deep > 0.0 {
            0.5 * deep * (deep / (deep - shallow))
        } else {
            0.0
        };
        -face.normal.dot(up) * face.length * mean_depth
    };
    faces.iter().map(of_face).sum()
}

fn is_against_wall(walls: &Walls, body: &PlacedBody, side: Vec2, gap: f32) -> bool {
    let own_side = body.unturned(side);
    let corners = body.figure.hull.iter().map(|face| face.start);
    let furthest = corners.max_by(|a, b| a.dot(own_side).total_cmp(&b.dot(own_side)));
    let start = furthest.unwrap_or_default();
    // A little off that corner, which may be on the floor.
    let line = [-gap, gap].map(|along| {
        body.place(0.9 * start) + (side * (along + 0.1 * start.dot(own_side))).as_dvec2()
    });
    let mut is_against = walls.container_gap(line[1], 0.0) < 0.0;
    walls.visit(around(line, 0.0), |_, segment| {
        is_against |= segments_meet(line, segment.ends)
    });
    is_against
}

/// Like `push`, it is an impulse times the substep. `push` is that of the drops' pressures on the body, upwards.
/// With it comes how wet the underside is, from 0 to 1.
#[inline(always)]
pub(super) fn find_lift<S: Simd>(
    simd: S,
    body: &PlacedBody,
    touches: &[WetTouch],
    push: f32,
    walls: &Walls,
    columns: &Noted<&[f32]>,
    settings: &LiquidSettings,
) -> [f32; 2] {
    let (figure, up, spacing) = (&body.figure, settings.up, SPACING * settings.radius);
    // The heights of the highest drops under pressure: on each flank, and in the hold.
    let ([mut left, mut right, mut inside], [mut above, mut below]) = ([f32::MIN; 3], [0.0; 2]);
    let [mut weight, mut density, mut viscosity, mut speed] = [0.0; 4];
    for &WetTouch {
        row,
        arm,
        normal,
        nearness,
        ..
    } in touches
    {
        if columns.notes.pressure[row] == 0.0 || columns.inverse_mass[row] == 0.0 {
            continue;
        }
        let local = body.unturned(arm);
        if figure.pieces.len() > 1 && figure.hull.iter().all(|face| face.height(local) < 0.0) {
            inside = inside.max(arm.dot(up) + OVERHEAD * spacing);
            continue;
        }
        let sideways = normal.perp_dot(up);
        if sideways.abs() > FLANK {
            let flank = if sideways > 0.0 {
                &mut right
            } else {
                &mut left
            };
            *flank = flank.max(arm.dot(up));
        }
        above += nearness * normal.dot(up).max(0.0);
        below -= nearness * normal.dot(up).min(0.0);
        let radius = columns.radius[row];
        weight += nearness;
        density += nearness / (columns.inverse_mass[row] * radius * radius * std::f32::consts::PI);
        viscosity += nearness * columns.viscosity[row];
        speed += nearness * columns.velocity(row).dot(up);
    }
    if left.max(right) == f32::MIN {
        return [0.0; 2];
    }
    let own_up = body.unturned(up);
    let half_width: f32 = figure
        .hull
        .iter()
        .map(|face| 0.25 * face.length * face.normal.dot(own_up).abs())
        .sum();
    let [above, below] =
        [above, below].map(|sum| sum * spacing / (2.0 * half_width * FULL_NEARNESS));
    let mut level = left.min(right);
    if level == f32::MIN {
        // Only a wall or a neighbour keeps liquid from one flank. If air does, it is a gate, a piston or in a wave.
        let dry_side = if left == f32::MIN {
            up.perp()
        } else {
            -up.perp()
        };
        if above < 0.5 && !is_against_wall(walls, body, dry_side, 2.0 * spacing) {
            return [0.0; 2];
        }
        level = left.max(right);
    }
    level += OVERHEAD * spacing;
    // A boat that has gone under is wet on top, though most of that is its hold.
    let is_under = |height: f32| {
        figure
            .hull
            .iter()
            .all(|face| face.start.dot(own_up) < height - spacing)
    };
    let above = if is_under(level.min(inside)) {
        1.0
    } else {
        above
    };
    let mut displaced = area_below(&figure.hull, own_up, level);
    if inside > f32::MIN {
        let inside = inside.min(level);
        displaced -=
            area_below(&figure.hull, own_up, inside) - area_below(&figure.faces, own_up, inside);
    }
    let immersed = Immersed::<S> {
        mass: splat(simd, body.mass),
        displaced: splat(simd, displaced),
        half_width: splat(simd, half_width),
        density: splat(simd, density / weight),
        viscosity: splat(simd, viscosity / weight * settings.dt),
        slip: splat(simd, (body.velocity.dot(up) - speed / weight) * settings.dt),
        push: splat(simd, push),
        above: splat(simd, above),
        below: splat(simd, below),
        beside: splat(simd, 1.0),
    };
    let lift = immersed.lift(settings.gravity);
    [lift.as_slice()[0], below.min(1.0)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::bodies::figure::Figure;

    #[test]
    fn a_cup_and_its_hull_have_their_areas_below_any_level() {
        let cup = [
            [0, 0],
            [6, 0],
            [6, 4],
            [5, 4],
            [5, 1],
            [1, 1],
            [1, 4],
            [0, 4],
        ];
        let cup = Figure::new(cup.map(|[x, y]| Vec2::new(x as f32, y as f32)).into());
        let areas =
            |faces: &[Face]| [-1.0, 0.5, 3.0, 9.0].map(|level| area_below(faces, Vec2::Y, level));
        assert_eq!(areas(&cup.faces), [0.0, 3.0, 10.0, 12.0]);
        assert_eq!(areas(&cup.hull), [0.0, 3.0, 18.0, 24.0]);
        let corner = area_below(&cup.hull, Vec2::ONE.normalize(), std::f32::consts::SQRT_2);
        assert!((corner - 2.0).abs() < 1e-5);
    }
}
