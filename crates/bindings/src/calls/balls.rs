//! Reading and changing balls.

use jostle_core::{Ball, BallId, Contact, GroupId};

use crate::arguments::{Color, Point, Whole};
use crate::reply::Ids;

calls! { simulation;
    /// One ball.
    fn ball(ball: BallId) -> Ball;
    /// The id of each ball. They ascend, and none is ever used again.
    fn ids() -> Ids = Ids(simulation.world().balls().map(|ball| ball.id.serial()).collect());
    /// The id of the ball with this name.
    fn ball_named(name: &str) -> BallId = simulation.ball_named(name);
    /// All that touches a ball, asleep or not.
    fn contacts_of(ball: BallId) -> Vec<Contact> = Vec::from_iter(simulation.world().contacts_of(ball)?);
    /// Removes a ball and its links.
    fn remove_ball(ball: BallId);
    /// Puts a ball somewhere else at once, and leaves its velocity alone.
    fn set_position(ball: BallId, position: Point);
    /// Sets a free ball's velocity.
    fn set_velocity(ball: BallId, velocity: Point);
    /// Sets a ball's radius. If it has no room for that it grows into place.
    fn set_radius(ball: BallId, radius: f32);
    /// Sets a ball's mass.
    fn set_mass(ball: BallId, mass: f32);
    /// Sets a ball's colour, as "#rrggbb".
    fn set_color(ball: BallId, color: Color) = simulation.world_mut().set_color(ball, color.0);
    /// Moves a ball to another group.
    fn set_group(ball: BallId, group: GroupId);
    /// Sets whether a ball touches other balls and solid links.
    fn set_collides(ball: BallId, collides: bool);
    /// Gives a ball a number of your own.
    fn set_tag(ball: BallId, tag: Whole);
    /// Sets how far a ball has turned.
    fn set_angle(ball: BallId, angle: f32);
    /// Sets how fast a ball turns, in radians a second anticlockwise.
    fn set_spin(ball: BallId, spin: f32);
    /// Drives a ball towards a spin, with at most this torque. A torque of zero is off.
    fn set_motor(ball: BallId, spin: f32, torque: f32);
    /// Pushes a ball throughout the next frame.
    fn apply_force(ball: BallId, force: Point);
    /// Changes a ball's momentum at once.
    fn apply_impulse(ball: BallId, impulse: Point);
    /// Turns a ball throughout the next frame.
    fn apply_torque(ball: BallId, torque: f32);
    /// Stops a ball and holds it where it is.
    fn pin(ball: BallId);
    /// Releases a ball, at rest.
    fn unpin(ball: BallId);
    /// Glides a pinned ball to a point during the next frame.
    fn move_pin(ball: BallId, target: Point);
    /// Releases a ball with the velocity at which it was carried in the last frame.
    fn throw_pin(ball: BallId);
    /// Sets whether the members of two groups touch.
    fn set_groups_collide(a: GroupId, b: GroupId, collide: bool);
    /// Sets whether touches between the members of two groups are events, as they begin and end.
    fn set_touch_events(a: GroupId, b: GroupId, on: bool = true);
}
