//! The largest things Jostle accepts. A later release may raise these, never lower them.

/// Balls in one world.
pub const BALLS: usize = 100_000_000;
/// Links in one world.
pub const LINKS: usize = 100_000_000;
/// Corners of one rigid body.
pub const CORNERS: usize = 64;
/// Balls that are fixed to one body.
pub const FIXED_BALLS: usize = 256;
/// How far a ball may be from what it is fixed to, in thicknesses of that.
pub const FIXING_DISTANCE: f32 = 10_000.0;
/// Joints in one world.
pub const JOINTS: usize = 100_000;
/// The stiffness and the damping of a joint's spring.
pub const JOINT_SPRING: f32 = 1e30;
/// Points in the path of one carving.
pub const CARVING_POINTS: usize = 1000;
/// Segments and circles, over all the obstacles of one world.
pub const OBSTACLE_PIECES: usize = 1_000_000;
/// Groups in one world, counting the default group.
pub const GROUPS: usize = 64;
/// Substeps in a frame, when the count is fixed.
pub const SUBSTEPS: u32 = 10_000;
/// Substeps in a frame, when the count is automatic.
pub const AUTO_SUBSTEPS: u32 = 128;
/// Threads that step one world.
pub const THREADS: usize = 512;
/// The size of a coordinate, velocity, acceleration or length, whatever the units.
pub const MAGNITUDE: f32 = 1e12;
/// The smallest and largest radius.
pub const RADIUS: [f32; 2] = [1e-9, 1e9];
/// The smallest and largest mass.
pub const MASS: [f32; 2] = [1e-20, 1e20];
/// The lowest and highest frame rate.
pub const FRAME_RATE: [f32; 2] = [1e-6, 1e9];
/// Pairs of balls close enough to touch, on top of [`PAIRS_PER_BALL`] for each ball.
///
/// Only thousands of balls at one point reach it.
pub const PAIRS: usize = 16_000_000;
/// See [`PAIRS`].
pub const PAIRS_PER_BALL: usize = 32;
/// Bytes in a scene file.
pub const SCENE_BYTES: u64 = 256 << 20;
/// Bytes in a CSV file or a snapshot.
pub const DATA_BYTES: u64 = 64 << 30;
/// `[[fill]]` tables in a scene. Each has to look at all the balls before it.
pub const FILLS: usize = 1000;
/// The radius of the largest drop in a world, over that of the smallest.
pub const DROP_RATIO: f32 = 2.0;
/// Balls that one emitter makes in a frame.
pub const EMITTED: usize = 1_000_000;
