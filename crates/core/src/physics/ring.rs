//! Rings of balls that keep the area they enclose.

use glam::{DVec2, Vec2};

use super::link::Motion;
use crate::model::balls::Directory;
use crate::model::links::Ring;

/// The most, as a share of its area, that a ring tries to regain in a substep. More would fling it off the wall.
const RECOVERY: f64 = 0.002;

pub(crate) fn signed_area(count: usize, corner: impl Fn(usize) -> DVec2) -> f64 {
    let origin = corner(0);
    (2..count)
        .map(|index| 0.5 * (corner(index - 1) - origin).perp_dot(corner(index) - origin))
        .sum()
}

/// Pushes every ball along the ring's normal, just hard enough to end the substep with the right area.
pub(crate) fn inflate(
    ring: &Ring,
    directory: &Directory,
    inverse_mass: &[f32],
    motion: &mut [Motion],
    dt: f32,
) {
    let count = ring.slots.len();
    let row = |index: usize| directory.row(ring.slots[index % count]);
    let corner = |motion: &[Motion], index: usize| Vec2::from_slice(&motion[row(index)]).as_dvec2();
    let outward = |motion: &[Motion], index: usize| {
        0.5 * (corner(motion, index + count - 1) - corner(motion, index + 1)).perp()
    };
    let mut growth = 0.0;
    let mut weight = 0.0;
    for index in 0..count {
        let outward = outward(motion, index);
        growth += outward.dot(Vec2::from_slice(&motion[row(index)][2..]).as_dvec2());
        weight += outward.length_squared() * f64::from(inverse_mass[row(index)]);
    }
    if weight == 0.0 {
        return;
    }
    let most = RECOVERY * f64::from(ring.area.abs());
    let missing = (f64::from(ring.area) - signed_area(count, |index| corner(motion, index)))
        .clamp(-most, most);
    let pressure = (missing / f64::from(dt) - growth) / weight;
    for index in 0..count {
        let change = (outward(motion, index) * pressure).as_vec2() * inverse_mass[row(index)];
        motion[row(index)][2] += change.x;
        motion[row(index)][3] += change.y;
    }
}
