//! What applies to the whole world, and what it counts.

use jostle_core::{Broadphase, Container, Substeps};
use jostle_scene::internal::{Keys, add_table};

use crate::arguments::{Argument, Passed, Point, Whole};

calls! { simulation;
    /// The acceleration of every free ball.
    get gravity() -> Point;
    set set_gravity(gravity: Point);
    /// Frames per simulated second.
    get frame_rate() -> f32;
    set set_frame_rate(frame_rate: f32);
    /// A number that is used exactly, or "auto" to let it choose.
    get substeps() -> Substeps;
    set set_substeps(substeps: SubstepCount) = add_table(simulation, "world", &substeps.0);
    /// Speed decays as exp(-drag × time).
    get drag() -> f32;
    set set_drag(drag: f32);
    /// The Coulomb coefficient of whatever has none of its own.
    get friction() -> f32;
    set set_friction(friction: f32);
    /// The ratio of the speeds after and before a bounce.
    get restitution() -> f32;
    set set_restitution(restitution: f32);
    /// Whether balls turn, unless their group says otherwise.
    get spins() -> bool;
    set set_spins(spins: bool);
    /// The most torque that resists rolling, as a share of radius × load.
    get rolling_friction() -> f32;
    set set_rolling_friction(rolling_friction: f32);
    /// Whether what is at rest may stop costing time.
    get sleep() -> bool;
    set set_sleep(sleep: bool);
    /// The seconds in which a ball that has no room grows by its radius.
    get growth_time() -> f32;
    set set_growth_time(growth_time: f32);
    /// The wall around the world, if it has one: a `box` or a `circle`.
    get container() -> Option<Container>;
    set set_container(container: Option<&Keys>) = match container {
        Some(keys) => add_table(simulation, "container", keys),
        None => simulation.world_mut().set_container(None),
    };
    /// Impacts at this speed or more are events. At first none is.
    get impact_threshold() -> Option<f32>;
    set set_impact_threshold(impact_threshold: Option<f32>);
    /// How contacts are found.
    get broadphase() -> Broadphase;
    set set_broadphase(broadphase: Broadphase);

    /// Frames stepped so far.
    get frame() -> Whole;
    /// Simulated seconds so far.
    get time() -> f64;
    /// How many balls there are.
    get ball_count() -> usize;
    /// How many links there are.
    get link_count() -> usize;
    /// How many rigid bodies there are.
    get body_count() -> usize;
    /// How many joints there are.
    get joint_count() -> usize;
    /// How many substeps the last frame took.
    get substeps_used() -> u32;
    /// Whether the last frame was too soft for want of substeps. Raise the frame rate.
    get substeps_capped() -> bool;

    inner warnings() -> Vec<String> = simulation.warnings().to_vec();
}

/// A `[world]` with only this key, which a scene knows how to read.
struct SubstepCount(Keys);

impl<'a> Argument<'a> for SubstepCount {
    fn read(passed: Passed<'a, '_>) -> jostle_core::Result<Self> {
        if passed.value.is_null() {
            return Err(passed.refusal("\"auto\" or a whole number"));
        }
        let mut keys = Keys::new();
        keys.insert(passed.key.into(), passed.value.clone());
        Ok(Self(keys))
    }
}
