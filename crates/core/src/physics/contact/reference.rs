//! The contact rule for one pair of balls, in plain numbers. Read this first: the vector code does just the same, eight
//! pairs at a time. The two share no code, and a test holds them to the same bits.
//!
//! Velocities are in lengths per substep. A length along the line of centres is kept multiplied by the distance between
//! them, and a push divided by it, which saves normalising the line.

#[derive(Debug)]
pub(crate) struct Ball {
    /// In whole numbers that wrap around, so that the difference between neighbours is exact anywhere in the world.
    pub position: [i32; 2],
    pub velocity: [f32; 2],
    pub radius: f32,
    /// Its inverse mass as the springs of its contacts feel it, and as their dampers do.
    pub spring_weight: f32,
    pub damper_weight: f32,
}

/// The impulse on `ball`. `shear` is how far the contact has slid while it held, and is kept from substep to substep.
pub(crate) fn impulse(ball: &Ball, other: &Ball, friction: f32, shear: &mut f32) -> [f32; 2] {
    let dx = other.position[0].wrapping_sub(ball.position[0]) as f32;
    let dy = other.position[1].wrapping_sub(ball.position[1]) as f32;
    let dvx = other.velocity[0] - ball.velocity[0];
    let dvy = other.velocity[1] - ball.velocity[1];
    let distance_squared = dx * dx + dy * dy;
    let distance = distance_squared.sqrt();

    // Along the line: a spring on the overlap and a damper on the closing speed, which never pull.
    let spring_weight = (other.spring_weight + ball.spring_weight) * distance_squared;
    let spring = 1.0 / spring_weight;
    let damper = 1.0 / ((other.damper_weight + ball.damper_weight) * distance_squared);
    let overlap = ((other.radius + ball.radius) - distance) * distance;
    let parting = dvx * dx + dvy * dy;
    let push = (overlap * spring - parting * damper).max(0.0);

    // Across it: a softer spring and damper, which slip at Coulomb's limit.
    let sliding = dvy * dx - dvx * dy;
    let stretched = *shear + sliding;
    let limit = push * friction;
    let grip = (stretched * 0.1 * spring + sliding * 0.3 * damper).clamp(-limit, limit);
    let furthest = limit * spring_weight * 10.0;
    *shear = stretched.clamp(-furthest, furthest);

    [-(push * dx + grip * dy), -(push * dy - grip * dx)]
}
