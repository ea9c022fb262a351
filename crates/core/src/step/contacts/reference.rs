//! The contact rule for one ball, in plain numbers. Read this first: the vector code does just the same for many at once.
//! The two share no code, and a test holds them to the same bits.
//!
//! Lengths are in the records' unit, and velocities in lengths per substep. A length along the line of centres is kept
//! multiplied by the distance between them, and a push divided by it, which saves normalising the line.

/// A damper has the share LONE / (LONE + the ball's other contacts) of its mass.
const LONE: f32 = 27.0 / 128.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct PlainBall {
    /// In whole numbers that wrap around, so that the difference between neighbours is exact anywhere in the world.
    pub position: [i32; 2],
    pub velocity: [f32; 2],
    /// In radians a substep.
    pub spin: f32,
    pub radius: f32,
    /// The radius that other balls feel.
    pub contact_radius: f32,
    pub inverse_mass: f32,
    /// How many balls it has been touching lately.
    pub contact_count: f32,
}

/// What all the balls share.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rule {
    /// As a share of what the substep allows.
    pub stiffness: f32,
    pub friction: f32,
    pub rolling_friction: f32,
    pub spins: bool,
}

/// How far a contact has slid while it held, and how far it has rolled. It is kept from substep to substep.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shear {
    pub slide: f32,
    roll: f32,
}

/// What a ball's contacts add up to.
#[derive(Debug, Default)]
pub(super) struct Total {
    pub impulse: [f32; 2],
    /// Along its surface.
    pub turn: f32,
    pub contacts: f32,
}

impl PlainBall {
    /// All its contacts act at once, so each gets only a share of its mass.
    fn sharers(&self) -> f32 {
        (self.contact_count.max(1.0) + 0.5).floor()
    }

    /// Its inverse mass as the springs of its contacts feel it.
    fn spring_weight(&self, rule: Rule) -> f32 {
        let roughness = if rule.friction > 0.0 { 1.25 } else { 1.0 };
        self.inverse_mass * ((self.sharers() * (1.0 / 6.0)).max(1.0) * roughness)
    }

    /// And as their dampers do, times `LONE`.
    fn damper_weight(&self, rule: Rule) -> f32 {
        let each = if rule.friction > 0.0 { 0.5 } else { 1.0 };
        self.inverse_mass * ((self.sharers() - 1.0) * each + LONE)
    }
}

/// Adds what `other` does to `ball`.
pub(super) fn collide(
    ball: &PlainBall,
    other: &PlainBall,
    rule: Rule,
    shear: &mut Shear,
    total: &mut Total,
) {
    let dx = other.position[0].wrapping_sub(ball.position[0]) as f32;
    let dy = other.position[1].wrapping_sub(ball.position[1]) as f32;
    let dvx = other.velocity[0] - ball.velocity[0];
    let dvy = other.velocity[1] - ball.velocity[1];
    let distance_squared = dx * dx + dy * dy;
    let distance = distance_squared.sqrt();

    // Along the line: a spring on the overlap and a damper on the closing speed, which never pull.
    let damper_weight = ball.damper_weight(rule) + other.damper_weight(rule);
    let damper = LONE / (damper_weight * distance_squared);
    let spring_weight = ball.spring_weight(rule) + other.spring_weight(rule);
    let spring = rule.stiffness * 1.25 / LONE / spring_weight;
    let spring_ratio = (damper_weight * spring - (1.25 - 1.0) * rule.stiffness).max(1.0);
    let depth = (ball.contact_radius + other.contact_radius) - distance;
    let parting = dvx * dx + dvy * dy;
    let push_or_pull = (depth * (distance * spring_ratio) - parting) * damper;
    let push = push_or_pull.max(0.0);
    if push_or_pull > spring * (-0.005 * LONE / 8.0) * (ball.sharers().min(7.0) + 3.0) {
        total.contacts += 1.0;
    }

    // Across it: a softer spring and damper, which slip at Coulomb's limit.
    let sliding = dvy * dx - dvx * dy;
    let limit = push * rule.friction;
    let stiffness = spring * (damper_weight * damper) * 0.1;
    let compliance = spring_weight * distance_squared * (1.0 / (rule.stiffness * 1.25)) * 10.0;
    let hold = |held: &mut f32, sliding: f32, limit: f32| {
        let stretched = *held + sliding;
        *held = stretched.clamp(-limit * compliance, limit * compliance);
        (stretched * stiffness + sliding * (damper * 0.3)).clamp(-limit, limit)
    };
    let grip;
    if rule.spins {
        let per_radius = 1.0 / ball.radius;
        let [own_arm, other_arm] = [ball, other].map(|it| it.contact_radius - depth.max(0.0) * 0.5);
        let turning = ball.spin * own_arm + other.spin * other_arm;
        grip = hold(&mut shear.slide, sliding - turning * distance, limit);

        let arm = ball.contact_radius.min(other.contact_radius);
        let rolling = (other.spin - ball.spin) * arm * distance;
        let torque = hold(&mut shear.roll, rolling, push * rule.rolling_friction);
        total.turn +=
            grip * distance * (own_arm * per_radius) + torque * distance * (arm * per_radius);
    } else {
        grip = hold(&mut shear.slide, sliding, limit);
    }

    total.impulse[0] -= push * dx + grip * dy;
    total.impulse[1] -= push * dy - grip * dx;
}
