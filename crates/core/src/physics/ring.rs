//! Rings of balls that keep the area they enclose.

use glam::{DVec2, Vec2};

pub(crate) fn signed_area(count: usize, corner: impl Fn(usize) -> DVec2) -> f64 {
    let origin = corner(0);
    (2..count)
        .map(|index| 0.5 * (corner(index - 1) - origin).perp_dot(corner(index) - origin))
        .sum()
}

/// One of a ring's balls.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Corner {
    pub position: DVec2,
    pub velocity: Vec2,
    pub inverse_mass: f32,
    /// How the area grows as it moves.
    pub outward: Vec2,
}

/// The impulse for each unit of `outward`, which this fills in, that gives the ring its area after `dt`. It regains no
/// more than the share `most`.
#[inline]
pub(crate) fn pressure(corners: &mut [Corner], area: f64, most: f64, dt: f32) -> f32 {
    let origin = corners[0].position;
    let mut behind = corners[corners.len() - 1].position;
    let mut enclosed = 0.0;
    let mut growth = 0.0;
    let mut weight = 0.0;
    for index in 0..corners.len() {
        let ahead = corners.get(index + 1).map_or(origin, |next| next.position);
        let corner = &mut corners[index];
        let outward = 0.5 * (behind - ahead).perp();
        enclosed += 0.5 * outward.dot(corner.position - origin);
        growth += outward.dot(corner.velocity.as_dvec2());
        weight += outward.length_squared() * f64::from(corner.inverse_mass);
        corner.outward = outward.as_vec2();
        behind = corner.position;
    }
    let most = most * area.abs();
    let missing = (area - enclosed).clamp(-most, most);
    if weight > 0.0 {
        ((missing / f64::from(dt) - growth) / weight) as f32
    } else {
        0.0
    }
}
