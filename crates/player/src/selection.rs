//! The thing that is selected, and what its sliders do.

use glam::Vec2;
use jostle_core::internal::{OwnMaterial, outlines};
use jostle_core::{Joint, JointKind, Result, World};
use jostle_render::corners;
use jostle_scene::internal::{drain_outlines, emitter_views};

use crate::geometry::bounds_of;
use crate::hand::{BELT_SPEED, motor_force};
use crate::keys::{exact, number_at};
use crate::notation::{brief, significant};
use crate::sliders::{Measures, Setting, Slider, geometric};
use crate::stage::{Address, Motor, Part, Stage};

/// The ends of the slider, in the scene's usual density.
const DENSITY: [f64; 2] = [1.0 / 32.0, 32.0];
/// The fastest that a motor turns, in radians a second, and that a belt or a slider runs, in new belts.
const TOP_SPIN: f32 = 20.0;
const TOP_SPEED: f32 = 4.0;
/// The least and the greatest of a new colour's red, green and blue.
const TONES: [f32; 2] = [80.0, 245.0];

/// What is drawn around it.
pub(crate) struct Frame {
    pub corners: [Vec2; 2],
    /// Dragging this turns it.
    pub knob: Option<Vec2>,
}

/// What the motor slider sets.
#[derive(Clone)]
enum Drive {
    Motors(Vec<(Part, Motor)>),
    /// One that could have a motor.
    Joint(Joint),
    Belt(f32),
}

/// It has to be made again after each change, and after a reset.
#[derive(Clone)]
pub(crate) struct Selection {
    pub address: Address,
    pub part: Part,
    pub can_turn: bool,
    density: Option<f32>,
    material: Option<OwnMaterial>,
    color: Option<[u8; 3]>,
    drive: Option<Drive>,
}

fn color_at(hue: f32) -> [u8; 3] {
    [0.0, 4.0, 2.0].map(|sixths| {
        let strength = (((6.0 * hue + sixths) % 6.0 - 3.0).abs() - 1.0).clamp(0.0, 1.0);
        (TONES[0] + (TONES[1] - TONES[0]) * strength).round() as u8
    })
}

/// The position of the slider that comes nearest.
fn hue_of(color: [u8; 3]) -> f64 {
    let distance = |notch: &u8| {
        let parts = color_at(f32::from(*notch) / 40.0).into_iter().zip(color);
        parts
            .map(|(a, b)| u32::from(a.abs_diff(b)).pow(2))
            .sum::<u32>()
    };
    f64::from((0..40).min_by_key(distance).unwrap_or(0)) / 40.0
}

fn slides(world: &World, part: &Part) -> bool {
    part.joints
        .iter()
        .flat_map(|&id| world.joint(id))
        .any(|joint| joint.kind == JointKind::Slider)
}

impl Selection {
    pub fn new(stage: &mut Stage, address: Address) -> Result<Self> {
        let part = stage.parts.at(address)?.clone();
        let motors = stage.motors_of(part.id)?;
        let joint = part
            .joints
            .iter()
            .find_map(|&id| stage.world().joint(id).ok());
        let belt = number_at(stage.get(part.id, "surface_speed")?);
        let drive = match joint.filter(|joint| joint.kind != JointKind::Weld) {
            _ if !motors.is_empty() => Some(Drive::Motors(motors)),
            Some(joint) => Some(Drive::Joint(joint)),
            None => belt.map(Drive::Belt),
        };
        Ok(Self {
            address,
            can_turn: stage.can_turn(part.id)?,
            density: stage.density(&part)?,
            material: stage.material(&part),
            color: stage.color(&part),
            drive,
            part,
        })
    }

    /// The box around it, where it is now.
    pub fn bounds(&self, stage: &Stage) -> Option<[Vec2; 2]> {
        let (world, part) = (stage.world(), &self.part);
        let around =
            |point: [f32; 2], radius: f32| [-radius, radius].map(|side| Vec2::from(point) + side);
        let points: Vec<Vec2> = match part.kind {
            "polygon" => world
                .body_outline(world.body_of(part.balls[0]).ok()??)
                .ok()?
                .into_iter()
                .map(Vec2::from)
                .collect(),
            "joint" => world
                .joint(part.joints[0])
                .ok()?
                .points
                .map(Vec2::from)
                .into(),
            "link" => {
                let ends = world
                    .link(part.links[0])
                    .ok()?
                    .ends
                    .into_iter()
                    .flat_map(|end| world.ball(end));
                ends.map(|ball| ball.position.into()).collect()
            }
            "obstacle" => {
                let own = outlines(world).filter(|wall| part.obstacles.contains(&wall.id));
                own.flat_map(|wall| {
                    wall.segments
                        .into_iter()
                        .flatten()
                        .flat_map(move |end| around(end, wall.radius))
                })
                .collect()
            }
            "emitter" => {
                let tap = emitter_views(&stage.simulation).nth(stage.number_of(part))?;
                around(tap.position, 0.5 * tap.width).into()
            }
            "drain" => corners(*drain_outlines(&stage.simulation).get(stage.number_of(part))?)
                .map(Vec2::from)
                .into(),
            _ => return part.ball_bounds(world),
        };
        bounds_of(points)
    }

    /// Whether the arrows drive it. `None` if it has no motor.
    pub fn is_steered(&self) -> Option<bool> {
        match &self.drive {
            Some(Drive::Motors(motors)) => Some(motors.iter().all(|(_, motor)| motor.is_steered)),
            _ => None,
        }
    }

    pub fn switch_steering(&self, stage: &mut Stage) -> Result<()> {
        if let Some(Drive::Motors(motors)) = &self.drive {
            let is_steered = self.is_steered() != Some(true);
            for (part, motor) in motors {
                // The right arrow drives to the right.
                let speed = if is_steered && !slides(stage.world(), part) {
                    -motor.speed.abs()
                } else {
                    motor.speed
                };
                stage.set_motor(
                    part,
                    Some(Motor {
                        speed,
                        is_steered,
                        ..*motor
                    }),
                )?;
            }
        }
        Ok(())
    }

    /// The speed at the right end of the motor slider, which for a turning one is clockwise.
    fn top_speed(world: &World, part: &Part, measures: &Measures) -> f32 {
        if part.kind == "obstacle" || slides(world, part) {
            significant(TOP_SPEED * BELT_SPEED * measures.unit, 1)
        } else {
            -TOP_SPIN
        }
    }

    pub fn sliders(&self, world: &World, measures: &Measures) -> Vec<Slider> {
        let density = self.density.map(|density| {
            let position = (f64::from(density / measures.density) / DENSITY[0]).ln()
                / (DENSITY[1] / DENSITY[0]).ln();
            Slider::new(Setting::Density, position, brief(density))
        });
        let share = |setting: Setting, own: Option<f32>, inherited: f32| {
            let value = own.unwrap_or(inherited);
            Slider::new(setting, value.into(), brief(value))
        };
        let friction = self
            .material
            .map(|[own, _]| share(Setting::OwnFriction, own, world.friction()));
        let bounce = self
            .material
            .map(|[_, own]| share(Setting::OwnBounce, own, world.restitution()));
        let color = self.color.map(|color| {
            let hue = hue_of(color);
            Slider::new(Setting::Color, hue, format!("{:.0}°", 360.0 * hue))
        });
        let motor = self.drive.as_ref().map(|drive| {
            let (part, speed) = match drive {
                Drive::Motors(motors) => (&motors[0].0, motors[0].1.speed),
                Drive::Joint(_) => (&self.part, 0.0),
                Drive::Belt(speed) => (&self.part, *speed),
            };
            let top = Self::top_speed(world, part, measures);
            Slider::new(
                Setting::Motor,
                (0.5 + 0.5 * speed / top).into(),
                brief(speed * top.signum()),
            )
        });
        [density, friction, bounce, color, motor]
            .into_iter()
            .flatten()
            .collect()
    }

    /// A slider that it does not have does nothing.
    pub fn slide(
        &self,
        stage: &mut Stage,
        setting: Setting,
        position: f64,
        measures: &Measures,
    ) -> Result<()> {
        let (part, share) = (&self.part, significant(position as f32, 3));
        match (setting, self.material) {
            (Setting::Density, _) if self.density.is_some() => stage.set_density(
                part,
                significant(measures.density * geometric(DENSITY, position), 2),
            ),
            (Setting::OwnFriction, Some([_, bounce])) => {
                stage.set_material(part, [Some(share), bounce])
            }
            (Setting::OwnBounce, Some([friction, _])) => {
                stage.set_material(part, [friction, Some(share)])
            }
            (Setting::Color, _) if self.color.is_some() => stage.set_color(part, color_at(share)),
            (Setting::Motor, _) => self.set_speed(stage, 2.0 * share - 1.0, measures),
            _ => Ok(()),
        }
    }

    /// `share` is from −1 to 1.
    fn set_speed(&self, stage: &mut Stage, share: f32, measures: &Measures) -> Result<()> {
        let speed_of = |stage: &Stage, part: &Part| {
            significant(share * Self::top_speed(stage.world(), part, measures), 3)
        };
        let speed = speed_of(stage, &self.part);
        match &self.drive {
            Some(Drive::Motors(motors)) => motors.iter().try_for_each(|(part, motor)| {
                stage.set_motor(
                    part,
                    Some(Motor {
                        speed: speed_of(stage, part),
                        ..*motor
                    }),
                )
            }),
            Some(Drive::Joint(joint)) => {
                let pivot = (joint.kind != JointKind::Slider).then(|| joint.points[0].into());
                let force = motor_force(stage.world(), &joint.ends, pivot, measures.unit);
                stage.set_motor(
                    &self.part,
                    Some(Motor {
                        speed,
                        force,
                        is_steered: false,
                    }),
                )
            }
            Some(Drive::Belt(_)) => {
                for &belt in &self.part.obstacles {
                    // An event may have removed it.
                    stage
                        .simulation
                        .world_mut()
                        .set_surface_speed(belt, speed)
                        .ok();
                }
                stage.set(self.part.id, "surface_speed", exact(speed))
            }
            None => Ok(()),
        }
    }
}
