//! Reading and changing rigid bodies and joints.

use jostle_core::{BallId, Body, BodyId, Contact, Joint, JointId, Pose};

use crate::arguments::{Point, Whole};
use crate::reply::Ids;

calls! { simulation;
    /// One body.
    fn body(body: BodyId) -> Body;
    /// The id of each body. They ascend, and none is ever used again.
    fn body_ids() -> Ids = Ids(simulation.world().bodies().map(|body| body.id.serial()).collect());
    /// The body that a ball is fixed to, such as a corner of a polygon.
    fn body_of(ball: BallId) -> Option<BodyId>;
    /// The body that covers a point.
    fn body_at(point: Point) -> Option<BodyId>;
    /// The id of the body of the polygon with this name.
    fn body_named(name: &str) -> BodyId = simulation.body_named(name);
    /// The balls that are fixed to a body.
    fn body_balls(body: BodyId) -> Vec<BallId>;
    inner body_outline(body: BodyId) -> Vec<Point>;
    /// All that touches a body, asleep or not. The normals point at the body.
    fn contacts_of_body(body: BodyId) -> Vec<Contact> = Vec::from_iter(simulation.world().contacts_of_body(body)?);
    /// The balls of the polygon with this name.
    fn polygon_named(name: &str) -> Vec<BallId> = simulation.polygon_named(name);
    /// Where a body of balls is, such as a polygon.
    fn pose_of(balls: Vec<BallId>) -> Pose = simulation.world().pose_of(&balls);
    /// Changes a body's momentum at once, by a blow at a point of the world, or else at its centre.
    fn apply_body_impulse(body: BodyId, impulse: Point, at: Option<Point>) = {
        let at = at.unwrap_or(simulation.world().body(body)?.position);
        simulation.world_mut().apply_body_impulse(body, impulse, at)
    };
    /// Puts a body's centre somewhere else at once, turned from how it was built.
    fn set_body_pose(body: BodyId, position: Point, angle: f32 = 0);
    /// Sets the velocity of a body's centre, and its spin if that is given.
    fn set_body_velocity(body: BodyId, velocity: Point, spin: Option<f32>) = {
        let spin = spin.unwrap_or(simulation.world().body(body)?.spin);
        simulation.world_mut().set_body_velocity(body, velocity, spin)
    };
    /// Gives a body a number of your own.
    fn set_body_tag(body: BodyId, tag: Whole);
    /// Removes a body, with its balls, their links and its joints.
    fn remove_body(body: BodyId);

    /// One joint.
    fn joint(joint: JointId) -> Joint;
    /// Every joint.
    fn joints() -> Vec<Joint> = Vec::from_iter(simulation.world().joints());
    /// The id of the joint with this name.
    fn joint_named(name: &str) -> JointId = simulation.joint_named(name);
    /// Drives a joint towards a speed, with at most this torque or force. A force of zero is off.
    fn set_joint_motor(joint: JointId, speed: f32, force: f32);
    /// Removes a joint.
    fn remove_joint(joint: JointId);
}
